package dev.growler.catalog.embedded;

import dev.growler.common.Cancellation;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.jspecify.annotations.Nullable;
import org.sqlite.BusyHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** A pool of one SQLite connection, so that several of Iceberg's catalog calls can share a database transaction. */
final class SqliteDatabase extends JdbcClientPool {

    private final Path file;
    private final Cancellation cancellation;
    private @Nullable Connection connection;

    SqliteDatabase(Path file, Cancellation cancellation) {
        super(1, "jdbc:sqlite:", Map.of());
        this.file = file;
        this.cancellation = cancellation;
    }

    @Override
    public <R> R run(Action<R, Connection, SQLException> action, boolean retry) {
        try {
            return action.run(connection());
        } catch (SQLException e) {
            // Iceberg would report this as "Unknown failure".
            throw failure(e);
        }
    }

    boolean holdsCatalog() {
        return finds("SELECT 1 FROM sqlite_master WHERE name = 'iceberg_tables'");
    }

    boolean holdsViews() {
        return finds("SELECT 1 FROM pragma_table_info('iceberg_tables') WHERE name = 'iceberg_type'");
    }

    List<String> metadataLocations() {
        return values("SELECT metadata_location FROM iceberg_tables WHERE metadata_location IS NOT NULL");
    }

    Map<TableIdentifier, String> metadataLocations(String catalog) {
        String query =
                "SELECT table_namespace, table_name, metadata_location FROM iceberg_tables WHERE catalog_name = ? AND metadata_location IS NOT NULL";
        return run(
                database -> {
                    try (PreparedStatement statement = database.prepareStatement(query)) {
                        statement.setString(1, catalog);
                        var locations = new HashMap<TableIdentifier, String>();
                        try (ResultSet rows = statement.executeQuery()) {
                            while (rows.next()) {
                                locations.put(
                                        TableIdentifier.of(
                                                Namespace.of(rows.getString(1).split("\\.", -1)), rows.getString(2)),
                                        rows.getString(3));
                            }
                        }
                        return locations;
                    }
                },
                false);
    }

    private boolean finds(String query) {
        return !values(query).isEmpty();
    }

    private List<String> values(String query) {
        return rows(query).stream().map(row -> row.get(0)).toList();
    }

    List<List<String>> rows(String query) {
        return run(
                database -> {
                    try (Statement statement = database.createStatement();
                            ResultSet results = statement.executeQuery(query)) {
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
                },
                false);
    }

    void update(String sql, String... parameters) {
        run(
                database -> {
                    try (PreparedStatement statement = database.prepareStatement(sql)) {
                        for (int i = 0; i < parameters.length; i++) {
                            statement.setString(i + 1, parameters[i]);
                        }
                        return statement.executeUpdate();
                    }
                },
                false);
    }

    /** Takes the write lock first: a transaction that began by reading could not wait for it. */
    void inTransaction(Runnable work) {
        run(database -> execute("BEGIN IMMEDIATE"), false);
        try {
            work.run();
            commit();
        } catch (RuntimeException | Error e) {
            // Closing rolls back, in whatever state the failure has left the connection.
            close();
            throw e;
        }
    }

    private void commit() {
        try {
            execute("COMMIT");
        } catch (SQLException e) {
            throw isBusy(e) ? failure(e) : new CommitStateUnknownException(failure(e));
        }
    }

    private boolean execute(String sql) throws SQLException {
        try (Statement statement = connection().createStatement()) {
            return statement.execute(sql);
        }
    }

    private Connection connection() throws SQLException {
        if (connection == null) {

            connection = new SQLiteConfig().createConnection("jdbc:sqlite:" + file.toUri());
            BusyHandler.setHandler(connection, new LockWait(cancellation));
            try {
                // The commit is the removal of the journal; only EXTRA syncs that.
                execute("PRAGMA synchronous = EXTRA");
            } catch (SQLException e) {
                close();
                throw e;
            }
        }
        return connection;
    }

    private GrowlerException failure(SQLException cause) {
        if (isBusy(cause)) {
            cancellation.check();
        }
        String reason = isBusy(cause) ? "another process has kept it locked for a minute" : cause.getMessage();
        return new GrowlerException(SqlState.IO_ERROR, "Cannot use the catalog " + file + ": " + reason, cause);
    }

    private static boolean isBusy(SQLException failure) {
        return failure.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code;
    }

    @Override
    public void close() {
        Connection open = connection;
        connection = null;
        if (open != null) {
            close(open);
        }
    }
}
