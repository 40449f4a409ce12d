package dev.growler.tests.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.UUID;

/** What pgjdbc sees of a server that has the schema {@code shop}. */
final class JdbcTranscript {
    private final Connection connection;
    private final List<String> lines = new ArrayList<>();

    private JdbcTranscript(Connection connection) {
        this.connection = connection;
    }

    static List<String> of(Connection connection) throws SQLException {
        var transcript = new JdbcTranscript(connection);
        transcript.list();
        transcript.write();
        transcript.cancel();
        return transcript.lines;
    }

    private void list() throws SQLException {
        DatabaseMetaData catalog = connection.getMetaData();
        add(catalog.getSchemas(null, "shop"), "TABLE_SCHEM");
        add(
                catalog.getTables(null, "shop", "%", new String[] {"TABLE", "VIEW"}),
                "TABLE_NAME",
                "TABLE_TYPE",
                "REMARKS");
        add(
                catalog.getColumns(null, "shop", "%", "%"),
                "TABLE_NAME",
                "COLUMN_NAME",
                "DATA_TYPE",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "DECIMAL_DIGITS",
                "NULLABLE",
                "REMARKS",
                "COLUMN_DEF",
                "ORDINAL_POSITION");
        add(catalog.getPrimaryKeys(null, "shop", "notes"));
        add(catalog.getIndexInfo(null, "shop", "notes", true, true), "INDEX_NAME", "ORDINAL_POSITION", "COLUMN_NAME");
        add(catalog.getImportedKeys(null, "shop", "notes"));
        add(catalog.getFunctions(null, "shop", "%"));
        try (ResultSet types = catalog.getTypeInfo()) {
            assertThat(types.next()).isTrue();
        }
        assertThat(catalog.getSQLKeywords()).isNotEmpty();
        assertThat(connection.getTransactionIsolation()).isPositive();
    }

    private void write() throws SQLException {
        connection.setAutoCommit(false);
        try (PreparedStatement insert = connection.prepareStatement(
                "INSERT INTO shop.notes (id, body, amount, bytes, seen) VALUES (?, ?, ?, ?, ?)")) {
            for (int id = 1; id < 9; id++) {
                insert.setInt(1, id);
                insert.setString(2, "it's {\\é}");
                insert.setBigDecimal(3, id == 2 ? null : new BigDecimal("-1.25"));
                insert.setBytes(4, new byte[] {0, -1, '\\'});
                insert.setTimestamp(
                        5,
                        Timestamp.valueOf("2026-03-01 01:02:03.000004"),
                        Calendar.getInstance(TimeZone.getTimeZone("Asia/Kathmandu")));
                insert.addBatch();
            }
            lines.add(Arrays.toString(insert.executeBatch()));
        }
        try (PreparedStatement update = connection.prepareStatement(
                "UPDATE shop.everything SET day = ?, clock = ?, tz = ?, u = ?, texts = ?, d = ? WHERE id = 3",
                new String[] {"id"})) {
            update.setDate(1, java.sql.Date.valueOf("2026-03-01"));
            update.setObject(2, LocalTime.NOON);
            update.setObject(3, OffsetDateTime.parse("2026-03-01T00:00-03:30"));
            update.setObject(4, new UUID(-1, 1));
            update.setArray(5, connection.createArrayOf("text", new String[] {"a,\"b", null}));
            update.setDouble(6, Double.NEGATIVE_INFINITY);
            lines.add("" + update.executeUpdate());
            add(update.getGeneratedKeys());
        }
        connection.commit();
        Savepoint savepoint = connection.setSavepoint();
        Served.assertFails("23505", () -> Served.run(connection, "INSERT INTO shop.notes (id) VALUES (1)"));
        connection.rollback(savepoint);
        Served.run(connection, "DELETE FROM shop.notes");
        connection.rollback();
        for (String table : List.of("notes", "everything")) {
            try (PreparedStatement query =
                    connection.prepareStatement("SELECT * FROM shop." + table + " WHERE id > ? ORDER BY id")) {
                query.setFetchSize(2);
                query.setInt(1, 0);
                add(query.executeQuery());
            }
        }
    }

    private void cancel() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(1);
            Served.assertFails("57014", () -> statement.execute("SELECT pg_sleep(60)"));
        }
        connection.rollback();
    }

    /** Without names, it takes all the columns. */
    private void add(ResultSet results, String... names) throws SQLException {
        try (results) {
            while (results.next()) {
                var line = new StringJoiner(" | ");
                for (String name : names) {
                    line.add(results.getString(name));
                }
                for (int i = 1; names.length == 0 && i <= results.getMetaData().getColumnCount(); i++) {
                    Object value = results.getObject(i);
                    line.add(Arrays.deepToString(
                            new Object[] {value instanceof java.sql.Array array ? array.getArray() : value}));
                }
                lines.add(line.toString());
            }
        }
    }
}
