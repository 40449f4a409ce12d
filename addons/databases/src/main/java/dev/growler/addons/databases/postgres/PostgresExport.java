package dev.growler.addons.databases.postgres;

import static dev.growler.addons.databases.postgres.PostgresSource.quoted;
import static java.util.stream.Collectors.joining;

import dev.growler.addons.databases.SqlConnection;
import dev.growler.spi.database.Export;
import dev.growler.spi.database.RowSpool;
import dev.growler.spi.database.SourceTable;
import java.util.List;
import java.util.Optional;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Tables' rows in one transaction, through COPY. */
final class PostgresExport implements Export, Export.RowVersions {
    /** A row has only the lower 32 bits of its transaction's number, so ages beyond about this many cannot be compared. */
    private static final long GREATEST_AGE = 1L << 30;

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
            // No lock can be taken on a materialized view or a foreign table.
            List<SourceTable> lockable = tables.stream()
                    .filter(table -> !table.isView() || kind(connection, table).equals("v"))
                    .toList();
            connection.run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
            snapshot.ifPresent(name -> connection.run("SET TRANSACTION SNAPSHOT " + literal(name)));
            // A table that is rewritten or truncated after the snapshot would seem empty.
            lockable.forEach(table -> connection.run("LOCK TABLE %s IN ACCESS SHARE MODE".formatted(quoted(table))));
            return new PostgresExport(connection);
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public Optional<RowVersions> rowVersions() {
        return Optional.of(this);
    }

    @Override
    public long horizon() {
        return Long.parseLong(connection.value("SELECT txid_snapshot_xmin(txid_current_snapshot())"));
    }

    /** A server that has been restored may be behind the horizon. A frozen row's number may seem recent, which only has it read again. */
    @Override
    public SourceTable readSince(SourceTable table, long horizon, RowSpool rows) {
        long age = Long.parseLong(connection.value("SELECT txid_snapshot_xmax(txid_current_snapshot())")) - horizon;
        return copy(
                table,
                age < 0 || age > GREATEST_AGE
                        ? "true"
                        : "age(xmin) BETWEEN 0 AND age('%s'::xid)".formatted(Integer.toUnsignedString((int) horizon)),
                rows);
    }

    @Override
    public Optional<String> greatest(SourceTable table, String cursor) {

        return connection
                .rows("SELECT t.%s::text FROM %s t WHERE t.%1$s %3$s ORDER BY t.%1$s DESC LIMIT 1"
                        .formatted(quoted(cursor), from(table), table.isTime(cursor) ? "<= now()" : "IS NOT NULL"))
                .stream()
                .map(row -> row.get(0))
                .findFirst();
    }

    @Override
    public SourceTable read(SourceTable table, Optional<Since> since, RowSpool rows) {
        return copy(
                table,
                since.map(start -> "%s >= %s OR %1$s IS NULL".formatted(quoted(start.cursor()), literal(start.value())))
                        .orElse("true"),
                rows);
    }

    private SourceTable copy(SourceTable table, String condition, RowSpool rows) {
        String copy = "COPY (SELECT %s FROM %s WHERE %s) TO STDOUT (FORMAT csv)"
                .formatted(
                        table.columns().stream()
                                .map(column -> quoted(column.name()))
                                .collect(joining(", ")),
                        from(table),
                        condition);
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
        return (kind(connection, table).equals("p") ? "" : "ONLY ") + quoted(table);
    }

    private static String kind(SqlConnection connection, SourceTable table) {
        return connection.value("SELECT relkind FROM pg_class WHERE oid = ?::regclass", quoted(table));
    }

    private static String literal(String text) {
        return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }
}
