package dev.growler.catalog.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcClientPool;

/** The database of a SQL catalog, as one connection has it. Within a transaction, all of Iceberg's calls join that. */
public abstract class SqlDatabase extends JdbcClientPool {
    protected SqlDatabase() {
        super(1, "jdbc:unused:", Map.of());
    }

    /** Whether it has the column that tells views from tables. */
    public abstract boolean holdsViews();

    /** It first takes a lock for which Growler's other writers wait. */
    public abstract void inTransaction(Runnable work);

    /** Answers a question about the database. One that can tell that it is unchanged gives its last answer, so that must be immutable. */
    public <T> T recall(List<?> question, Supplier<T> answer) {
        return answer.get();
    }

    /** Has every question asked again. */
    public void forget() {}

    public Map<TableIdentifier, String> metadataLocations(String catalog) {
        var locations = new HashMap<TableIdentifier, String>();
        rows(
                        "SELECT table_namespace, table_name, metadata_location FROM iceberg_tables WHERE catalog_name = ? AND metadata_location IS NOT NULL",
                        catalog)
                .forEach(row -> locations.put(
                        TableIdentifier.of(Namespace.of(row.get(0).split("\\.", -1)), row.get(1)), row.get(2)));
        return locations;
    }

    public List<List<String>> rows(String query, String... parameters) {
        return call(database -> {
            try (PreparedStatement statement = prepare(database, query, parameters);
                    ResultSet results = statement.executeQuery()) {
                var rows = new ArrayList<List<String>>();
                while (results.next()) {
                    var row = new ArrayList<String>();
                    for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
                        row.add(results.getString(i));
                    }
                    rows.add(row);
                }
                return rows;
            }
        });
    }

    /** Gives the number of rows that it changed. */
    public int update(String sql, String... parameters) {
        return call(database -> {
            try (PreparedStatement statement = prepare(database, sql, parameters)) {
                return statement.executeUpdate();
            }
        });
    }

    /** It fails with a message of ours, where Iceberg would report "Unknown failure". */
    protected abstract <R> R call(Action<R, Connection, SQLException> action);

    @Override
    public final <R> R run(Action<R, Connection, SQLException> action, boolean retry) {
        return call(action);
    }

    private static PreparedStatement prepare(Connection database, String sql, String[] parameters) throws SQLException {
        PreparedStatement statement = database.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setString(i + 1, parameters[i]);
        }
        return statement;
    }
}
