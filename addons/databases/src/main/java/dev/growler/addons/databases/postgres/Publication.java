package dev.growler.addons.databases.postgres;

import static dev.growler.addons.databases.postgres.PostgresSource.quoted;
import static java.util.stream.Collectors.joining;

import dev.growler.addons.databases.SqlConnection;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.spi.database.SourceColumn;
import dev.growler.spi.database.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Tells PostgreSQL which tables' changes a slot is to be sent. */
record Publication(String name, DatabaseAddress address, SqlConnection connection) {
    /** From version 18 on, a publication can have stored generated columns. Virtual ones have no values to log. */
    private static final String LOGS_STORED = "current_setting('server_version_num')::int >= 180000";

    private static final String WITH_STORED = "publish_generated_columns = stored";
    private static final String UNLOGGED =
            "SELECT attname FROM pg_attribute WHERE attrelid = ?::regclass AND NOT attisdropped AND attgenerated <> '' AND NOT (attgenerated = 's' AND "
                    + LOGS_STORED + ")";

    /** Each partition needs what its table does. */
    private static final String UNFIT = """
            SELECT c.oid::regclass, CASE
                WHEN relpersistence = 'u' THEN 'unlogged'
                WHEN relreplident = 'f' THEN 'full'
                WHEN NOT EXISTS (SELECT FROM pg_index i WHERE indrelid = c.oid AND indimmediate AND CASE relreplident
                    WHEN 'd' THEN indisprimary
                    WHEN 'i' THEN indisreplident AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary AND indexrelid <> i.indexrelid) END) THEN 'keyless' END
            FROM pg_class c WHERE c.oid = ?::regclass OR c.oid IN (SELECT relid FROM pg_partition_tree(?::regclass) WHERE isleaf)""";

    private static final String MEMBERS = """
            SELECT nspname, relname, m.oid FROM pg_publication p JOIN pg_publication_rel m ON prpubid = p.oid
            JOIN pg_class c ON c.oid = prrelid JOIN pg_namespace n ON n.oid = relnamespace WHERE pubname = ?""";

    /** Publishing a table whose rows the log cannot tell apart would make the source's own updates and deletes fail. */
    void check(SourceTable table) {
        PostgresDialect.unreadableName(table).ifPresent(name -> {
            throw address.failure(
                    SqlState.NOT_SUPPORTED,
                    "the log's reader mistakes the quotes in the name %s. Rename that, leave %s out with the option tables, or sync it with mode = 'full'"
                            .formatted(name, quoted(table)),
                    null);
        });
        List<String> unlogged = unloggedColumns(table);
        boolean hasUnloggedKey = table.key().stream()
                .anyMatch(
                        column -> unlogged.contains(table.columns().get(column).name()));
        for (List<String> row : connection.rows(UNFIT, quoted(table), quoted(table))) {
            boolean lacksIdentity = hasUnloggedKey || (row.get(1).equals("full") && !unlogged.isEmpty());
            String problem = switch (lacksIdentity ? "generated" : row.get(1)) {
                case "unlogged" ->
                    "table %s is unlogged. Leave it out with the option tables, or sync it with mode = 'full'";
                case "generated" ->
                    "the rows of %s are identified by a generated column, which the log lacks. Give it a plain primary key and REPLICA IDENTITY DEFAULT, or sync it with mode = 'full'";
                case "keyless" ->
                    "the log does not identify the rows of %s by a primary key. Give it one, or run: ALTER TABLE %1$s REPLICA IDENTITY FULL";
                default -> "";
            };
            if (!problem.isEmpty()) {
                throw address.failure(SqlState.NOT_READY, problem.formatted(row.get(0)), null);
            }
        }
    }

    List<String> unloggedColumns(SourceTable table) {
        return hasGenerated(table)
                ? connection.rows(UNLOGGED, quoted(table)).stream()
                        .map(row -> row.get(0))
                        .toList()
                : List.of();
    }

    /** Publishes just these. A table that was left out for a while comes back with another version. */
    List<SourceTable> publish(List<SourceTable> tables, Consumer<String> notices) {
        Map<String, String> present = members();
        List<SourceTable> added = tables.stream()
                .filter(table -> !present.containsKey(quoted(table)))
                .toList();
        added.forEach(this::check);
        if (tables.stream().anyMatch(Publication::hasGenerated)
                && logsStored()
                && !connection
                        .rows("SELECT 1 FROM pg_publication WHERE pubname = ? AND pubgencols <> 's'", name)
                        .isEmpty()) {
            asOwner("ALTER PUBLICATION %s SET (%s)".formatted(name, WITH_STORED));
        }
        String names = added.stream().map(table -> "ONLY " + quoted(table)).collect(joining(", "));
        if (!added.isEmpty()) {
            asOwner(
                    exists()
                            ? "ALTER PUBLICATION %s ADD TABLE %s".formatted(name, names)
                            : "CREATE PUBLICATION %s FOR TABLE %s WITH (publish_via_partition_root = true%s)"
                                    .formatted(name, names, logsStored() ? ", " + WITH_STORED : ""));
        }
        Set<String> wanted = tables.stream().map(PostgresSource::quoted).collect(Collectors.toSet());
        present.keySet().stream().filter(table -> !wanted.contains(table)).forEach(table -> withdraw(table, notices));
        Map<String, String> members = members();
        return tables.stream()
                .map(table -> published(table, members.getOrDefault(quoted(table), "")))
                .toList();
    }

    void drop() {
        asOwner("DROP PUBLICATION IF EXISTS " + name);
    }

    /** The stream passes over a table that stays. Its owner may just have published it, for a follower that has yet to take it up. */
    private void withdraw(String table, Consumer<String> notices) {
        try {
            asOwner("ALTER PUBLICATION %s DROP TABLE ONLY %s".formatted(name, table));
        } catch (GrowlerException e) {
            if (e.state() != SqlState.NOT_PERMITTED) {
                throw e;
            }
            notices.accept("The publication %s has the table %s, which is not being synced".formatted(name, table));
        }
    }

    private SourceTable published(SourceTable table, String membership) {
        List<String> unlogged = unloggedColumns(table);
        List<SourceColumn> columns = table.columns().stream()
                .filter(column -> !unlogged.contains(column.name()))
                .toList();
        return new SourceTable(
                table.schema(),
                table.name(),
                table.version() + " " + membership,
                table.shape(),
                columns,
                table.key().stream()
                        .map(table.columns()::get)
                        .map(columns::indexOf)
                        .toList());
    }

    private static boolean hasGenerated(SourceTable table) {
        return table.columns().stream().anyMatch(column -> column.declared().endsWith(PostgresTables.GENERATED));
    }

    private boolean logsStored() {
        return connection.value("SELECT " + LOGS_STORED).equals("t");
    }

    private boolean exists() {
        return !connection
                .rows("SELECT 1 FROM pg_publication WHERE pubname = ?", name)
                .isEmpty();
    }

    private Map<String, String> members() {
        return connection.rows(MEMBERS, name).stream()
                .collect(Collectors.toMap(row -> quoted(row.get(0)) + "." + quoted(row.get(1)), row -> row.get(2)));
    }

    private void asOwner(String sql) {
        try {
            connection.run(sql);
        } catch (GrowlerException e) {
            throw e.state() != SqlState.NOT_PERMITTED
                    ? e
                    : address.failure(
                            SqlState.NOT_PERMITTED,
                            "this user may not change what is published. Have the tables' owner run this, and try again: "
                                    + sql,
                            e);
        }
    }
}
