package dev.growler.addons.databases.postgres;

import static java.util.Objects.requireNonNull;

import dev.growler.addons.databases.ChangeRecord;
import dev.growler.addons.databases.ConnectorDialect;
import dev.growler.spi.database.ChangeStream;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.spi.database.SourceColumn;
import dev.growler.spi.database.SourceTable;
import io.debezium.relational.RelationalChangeRecordEmitter;
import io.debezium.util.Strings;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Debezium's connector for PostgreSQL. */
final class PostgresDialect implements ConnectorDialect {
    private record Captured(SourceTable table, List<String> fields) {}

    private final String slot;
    private final DatabaseAddress address;
    private final String user;
    private final Map<String, Captured> tables;
    /** Debezium tells of a changed key as a delete and an insert, but the new row may keep values of the old. */
    private List<@Nullable String> moved = List.of();

    PostgresDialect(String slot, DatabaseAddress address, String user, List<SourceTable> tables) {
        this.slot = slot;
        this.address = address;
        this.user = user;
        this.tables = tables.stream()
                .collect(Collectors.toMap(
                        SourceTable::name,
                        table -> new Captured(
                                table,
                                table.columns().stream()
                                        .map(column -> field(column.name()))
                                        .toList())));
    }

    /**
     * Debezium takes a table or a schema for quoted if a double quote is at either end of its name. It unquotes a column's
     * name twice, and must then have the same as after the first time, and none that another column has.
     */
    static Optional<String> unreadableName(SourceTable table) {
        List<String> fields =
                table.columns().stream().map(column -> field(column.name())).toList();
        return Stream.concat(
                        Stream.of(table.schema(), table.name())
                                .filter(name -> name.startsWith("\"") || name.endsWith("\"")),
                        table.columns().stream()
                                .map(SourceColumn::name)
                                .filter(name -> !field(name).equals(name))
                                .filter(name -> field(name).isEmpty()
                                        || !field(field(name)).equals(field(name))
                                        || fields.stream()
                                                        .filter(field(name)::equalsIgnoreCase)
                                                        .count()
                                                > 1))
                .findFirst();
    }

    private static String field(String column) {
        return Strings.unquoteIdentifierPart(column);
    }

    @Override
    public Map<String, String> settings() {
        var settings = new HashMap<>(Map.ofEntries(
                Map.entry("connector.class", UtcConnector.class.getName()),
                Map.entry("plugin.name", "pgoutput"),
                Map.entry("slot.name", slot),
                Map.entry("slot.max.retries", "1"),
                Map.entry("slot.retry.delay.ms", "1000"),
                Map.entry("publication.name", slot),
                Map.entry("publication.autocreate.mode", "disabled"),
                Map.entry("snapshot.mode", "no_data"),
                Map.entry("provide.transaction.metadata", "true"),
                Map.entry("include.unknown.datatypes", "true"),
                // In any schema, for theirs may have had another name for a while.
                Map.entry(
                        "table.include.list",
                        tables.keySet().stream()
                                .map(name -> "(?s).*" + ChangeRecord.pattern("." + name))
                                .collect(Collectors.joining(","))),
                Map.entry("converters", "text"),
                Map.entry("text.type", PostgresText.Converter.class.getName())));
        settings.putAll(ConnectorDialect.login(address, user, 5432));
        settings.put("database.dbname", address.name());
        address.parameters()
                .forEach((key, value) -> settings.put((key.startsWith("ssl") ? "database." : "driver.") + key, value));
        return settings;
    }

    /** With no position inside a transaction, the connector leaves it to the server to start at the next commit. */
    @Override
    public String offset(long position) {
        return "{\"lsn\": %d, \"lsn_commit\": %1$d}".formatted(position);
    }

    @Override
    public void translate(SourceRecord record, Consumer<ChangeStream.Event> events) {
        ChangeRecord.of(record).ifPresent(envelope -> {
            if (envelope.text("status").equals("END")) {
                long end = (Long) requireNonNull(record.sourceOffset().get("lsn_commit"));
                events.accept(new ChangeStream.Boundary(end - 1, end));
            } else if (envelope.text("op").matches("[cudt]")) {
                Optional.ofNullable(tables.get(envelope.source("table")))
                        .ifPresent(captured -> change(record, envelope, captured, events));
            }
        });
    }

    private void change(
            SourceRecord record, ChangeRecord envelope, Captured captured, Consumer<ChangeStream.Event> events) {
        SourceTable table = captured.table();
        if (envelope.text("op").equals("t")
                || !envelope.source("schema").equals(table.schema())
                || !envelope.fits(captured.fields())) {
            events.accept(new ChangeStream.Upheaval(table));
            return;
        }
        List<@Nullable String> before = envelope.row(
                "before",
                captured.fields(),
                (column, value) -> PostgresText.of(value).orElse(null));
        if (record.headers().lastWithName(RelationalChangeRecordEmitter.PK_UPDATE_NEWKEY_FIELD) != null) {
            moved = before;
            return;
        }
        var unchanged = new BitSet();
        List<@Nullable String> after = envelope.row("after", captured.fields(), (column, value) -> {
            Optional<String> text = PostgresText.of(value);
            unchanged.set(column, text.isEmpty());
            return text.orElse(null);
        });
        events.accept(new ChangeStream.Change(
                table, envelope.operation(), moved.isEmpty() ? before : moved, after, unchanged, envelope.time()));
        moved = List.of();
    }
}
