package dev.growler.addons.databases.postgres;

import static dev.growler.addons.databases.postgres.PostgresSource.quoted;
import static java.util.stream.Collectors.joining;

import dev.growler.addons.databases.SqlConnection;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.database.DatabaseAddress;
import dev.growler.common.database.SourceColumn;
import dev.growler.common.database.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Tells PostgreSQL which tables' changes a slot is to be sent. */
record Publication(String name, DatabaseAddress address, SqlConnection connection) {
    /** Each partition needs what its table does. */
    private static final String UNFIT = """
            SELECT c.oid::regclass, CASE
                WHEN relpersistence = 'u' THEN 'unlogged'
                WHEN relreplident = 'f' THEN CASE WHEN EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attgenerated <> '' AND NOT attisdropped) THEN 'generated' END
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
        for (List<String> row : connection.rows(UNFIT, quoted(table), quoted(table))) {
            boolean hasGeneratedKey = table.key().stream()
                    .anyMatch(column -> isGenerated(table.columns().get(column)));
            String problem = switch (hasGeneratedKey ? "generated" : row.get(1)) {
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

    /** Publishes just these. A table that was left out for a while comes back with another version. */
    List<SourceTable> publish(List<SourceTable> tables, Consumer<String> notices) {
        Map<String, String> present = members();
        List<SourceTable> added = tables.stream()
                .filter(table -> !present.containsKey(quoted(table)))
                .toList();
        added.forEach(this::check);
        String names = added.stream().map(table -> "ONLY " + quoted(table)).collect(joining(", "));
        if (!added.isEmpty()) {
            asOwner(
                    exists()
                            ? "ALTER PUBLICATION %s ADD TABLE %s".formatted(name, names)
                            : "CREATE PUBLICATION %s FOR TABLE %s WITH (publish_via_partition_root = true)"
                                    .formatted(name, names));
        }
        Set<String> wanted = tables.stream().map(PostgresSource::quoted).collect(Collectors.toSet());
        present.keySet().stream()
                .filter(table -> !wanted.contains(table))
                .forEach(table -> asOwner("ALTER PUBLICATION %s DROP TABLE ONLY %s".formatted(name, table)));
        Map<String, String> members = members();
        return tables.stream()
                .map(table -> published(table, members.getOrDefault(quoted(table), ""), notices))
                .toList();
    }

    void drop() {
        asOwner("DROP PUBLICATION IF EXISTS " + name);
    }

    private static SourceTable published(SourceTable table, String membership, Consumer<String> notices) {
        table.columns().stream()
                .filter(Publication::isGenerated)
                .forEach(column ->
                        notices.accept("Column %s of %s is left out: it is generated, and the log lacks such values"
                                .formatted(column.name(), table.fullName())));
        List<SourceColumn> columns =
                table.columns().stream().filter(column -> !isGenerated(column)).toList();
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

    private static boolean isGenerated(SourceColumn column) {
        return column.declared().endsWith(PostgresTables.GENERATED);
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
