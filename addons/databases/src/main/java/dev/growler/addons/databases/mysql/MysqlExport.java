package dev.growler.addons.databases.mysql;

import static dev.growler.addons.databases.mysql.MysqlSource.quoted;
import static java.util.stream.Collectors.joining;

import dev.growler.addons.databases.SqlConnection;
import dev.growler.spi.database.Export;
import dev.growler.spi.database.RowSpool;
import dev.growler.spi.database.SourceColumn;
import dev.growler.spi.database.SourceTable;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tables' rows in one transaction. */
final class MysqlExport implements Export {
    private final SqlConnection connection;

    private MysqlExport(SqlConnection connection) {
        this.connection = connection;
    }

    /** It takes the connection over. */
    static Export open(SqlConnection connection) {
        try {
            connection.run(
                    "SET time_zone = '+00:00', sql_mode = '', max_execution_time = 0, net_write_timeout = 3600, transaction_isolation = 'REPEATABLE-READ'");
            connection.run("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
            return new MysqlExport(connection);
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public Optional<String> greatest(SourceTable table, String cursor) {
        return Optional.of(connection.value("SELECT CAST(max(%s) AS CHAR) FROM %s WHERE %1$s %3$s"
                        .formatted(
                                quoted(cursor),
                                quoted(table.name()),
                                table.isTime(cursor) ? "<= now(6)" : "IS NOT NULL")))
                .filter(value -> !value.isEmpty());
    }

    @Override
    public SourceTable read(SourceTable table, Optional<Since> since, RowSpool rows) {
        List<MysqlType> types = table.columns().stream()
                .map(column -> MysqlType.of(column.declared()))
                .toList();
        String query = "SELECT %s FROM %s%s"
                .formatted(
                        IntStream.range(0, types.size())
                                .mapToObj(i ->
                                        selected(types.get(i), table.columns().get(i)))
                                .collect(joining(", ")),
                        quoted(table.name()),
                        since.map(start -> " WHERE %s >= ? OR %1$s IS NULL".formatted(quoted(start.cursor())))
                                .orElse(""));
        return connection.use(open -> {
            try (PreparedStatement statement = open.prepareStatement(query)) {
                // The driver's word for one row at a time.
                statement.setFetchSize(Integer.MIN_VALUE);
                if (since.isPresent()) {
                    statement.setString(1, since.get().value());
                }
                ResultSet results = statement.executeQuery();
                while (results.next()) {
                    rows.add(row(results, types));
                }
                return table;
            }
        });
    }

    @Override
    public void close() {
        connection.close();
    }

    /** As text, it is spared the driver's conversions. */
    private static String selected(MysqlType type, SourceColumn column) {
        String value = type.selected().formatted(quoted(column.name()));
        return type.stored().equals(SourceColumn.BYTES) ? value : "CAST(" + value + " AS CHAR)";
    }

    private static List<@Nullable String> row(ResultSet results, List<MysqlType> types) throws SQLException {
        var row = new ArrayList<@Nullable String>(types.size());
        for (MysqlType type : types) {
            Object value = type.stored().equals(SourceColumn.BYTES)
                    ? results.getBytes(row.size() + 1)
                    : results.getString(row.size() + 1);
            row.add(value == null ? null : type.fromQuery().of(value));
        }
        return row;
    }
}
