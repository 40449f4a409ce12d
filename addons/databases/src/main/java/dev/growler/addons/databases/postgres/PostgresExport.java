package dev.growler.addons.databases.postgres;

import static dev.growler.addons.databases.postgres.PostgresSource.quoted;
import static java.util.stream.Collectors.joining;

import dev.growler.addons.databases.SqlConnection;
import dev.growler.common.database.Export;
import dev.growler.common.database.RowSpool;
import dev.growler.common.database.SourceTable;
import java.util.List;
import java.util.Optional;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Tables' rows in one transaction, through COPY. */
final class PostgresExport implements Export {
    private final SqlConnection connection;

    private PostgresExport(SqlConnection connection) {
        this.connection = connection;
    }

    /** It takes the connection over, and sees what a replication slot's snapshot does, if one is named. */
    static Export open(SqlConnection connection, List<SourceTable> tables, Optional<String> snapshot) {
        try {
            connection.run(PostgresSource.SET_ZONE);
            // A row policy is then an error, and not a part of the rows.
            connection.run(
                    "SET row_security = off; SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0");
            connection.run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
            snapshot.ifPresent(name -> connection.run("SET TRANSACTION SNAPSHOT " + literal(name)));
            // A table that is rewritten or truncated after the snapshot would seem empty.
            tables.forEach(table -> connection.run("LOCK TABLE %s IN ACCESS SHARE MODE".formatted(quoted(table))));
            return new PostgresExport(connection);
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public Optional<String> greatest(SourceTable table, String cursor) {
        return connection
                .rows("SELECT t.%s::text FROM %s t WHERE t.%1$s IS NOT NULL ORDER BY t.%1$s DESC LIMIT 1"
                        .formatted(quoted(cursor), from(table)))
                .stream()
                .map(row -> row.get(0))
                .findFirst();
    }

    @Override
    public SourceTable read(SourceTable table, Optional<Since> since, RowSpool rows) {
        String copy = "COPY (SELECT %s FROM %s%s) TO STDOUT (FORMAT csv)"
                .formatted(
                        table.columns().stream()
                                .map(column -> quoted(column.name()))
                                .collect(joining(", ")),
                        from(table),
                        since.map(start -> " WHERE %s >= %s OR %1$s IS NULL"
                                        .formatted(quoted(start.cursor()), literal(start.value())))
                                .orElse(""));
        return connection.use(open -> {
            CopyOut lines = open.unwrap(PGConnection.class).getCopyAPI().copyOut(copy);
            for (byte[] line = lines.readFromCopy(); line != null; line = lines.readFromCopy()) {
                rows.addLine(line);
            }
            return table;
        });
    }

    @Override
    public void close() {
        connection.close();
    }

    /** A table that inherits from this one is a table of its own. */
    private String from(SourceTable table) {
        return connection.value(
                        "SELECT CASE relkind WHEN 'p' THEN '' ELSE 'ONLY ' END FROM pg_class WHERE oid = ?::regclass",
                        quoted(table))
                + quoted(table);
    }

    private static String literal(String text) {
        return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }
}
