package dev.growler.addons.databases.mysql;

import static java.util.Objects.requireNonNull;

import dev.growler.addons.databases.ChangeRecord;
import dev.growler.addons.databases.ConnectorDialect;
import dev.growler.spi.database.ChangeStream;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.spi.database.SourceColumn;
import dev.growler.spi.database.SourceTable;
import io.debezium.connector.mysql.MySqlConnector;
import io.debezium.relational.history.MemorySchemaHistory;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's connector for MySQL. It reads the tables' definitions anew at each start, which is right because a table
 * that has been altered is copied again, and not read from before that.
 */
final class MysqlDialect implements ConnectorDialect {
    /** It would print every connection. A logger that nothing refers to forgets its level. */
    private static final Logger CLIENT_LOG = Logger.getLogger("com.github.shyiko.mysql.binlog");

    private static final Pattern HARMLESS =
            Pattern.compile("(?is)(CREATE|DROP)\\s+((UNIQUE|FULLTEXT|SPATIAL)\\s+)?INDEX\\s.*");

    static {
        CLIENT_LOG.setLevel(Level.OFF);
    }

    private record Captured(SourceTable table, List<String> fields, List<MysqlType.Spelling> spellings) {}

    private final DatabaseAddress address;
    private final String user;
    private final Map<String, String> tls;
    private final Map<String, Captured> tables;
    private final LogWatch watch;
    private final String firstFile;
    private final long first;
    private long position;

    MysqlDialect(
            DatabaseAddress address,
            String user,
            List<SourceTable> tables,
            Charsets charsets,
            Map<String, String> tls,
            EarlierXa earlier,
            String firstFile,
            long from) {
        this.tls = tls;
        this.address = address;
        this.user = user;
        this.tables = tables.stream()
                .collect(Collectors.toMap(
                        SourceTable::name,
                        table -> new Captured(
                                table,
                                table.columns().stream().map(SourceColumn::name).toList(),
                                table.columns().stream()
                                        .map(column -> spelling(column, charsets))
                                        .toList())));
        this.watch = new LogWatch(address.name(), this.tables.keySet(), earlier);
        this.firstFile = firstFile;
        this.first = from;
        this.position = from;
    }

    @Override
    public Map<String, String> settings() {
        var settings = new HashMap<>(Map.ofEntries(
                Map.entry("connector.class", MySqlConnector.class.getName()),
                watch.setting(),
                Map.entry(
                        "database.server.id",
                        String.valueOf(ThreadLocalRandom.current().nextInt(1 << 30, Integer.MAX_VALUE))),
                Map.entry("database.include.list", ChangeRecord.pattern(address.name())),
                Map.entry(
                        "table.include.list",
                        ChangeRecord.patterns(
                                tables.values().stream().map(Captured::table).toList())),
                Map.entry("snapshot.mode", "recovery"),
                Map.entry("snapshot.locking.mode", "none"),
                Map.entry("gtid.ignore.on.recovery", "true"),
                Map.entry("schema.history.internal", MemorySchemaHistory.class.getName()),
                Map.entry("schema.history.internal.store.only.captured.tables.ddl", "true"),
                Map.entry("schema.history.internal.skip.unparseable.ddl", "true"),
                // The client's own reconnecting could skip a part of a transaction. The interval is also that of the
                // server's heartbeat.
                Map.entry("connect.keep.alive", "false"),
                Map.entry("connect.keep.alive.interval.ms", "250"),
                Map.entry("bigint.unsigned.handling.mode", "precise"),
                Map.entry("enable.time.adjuster", "false"),
                Map.entry("converters", "exact"),
                Map.entry("exact.type", LogValues.class.getName()),
                Map.entry("driver.connectionTimeZone", "UTC"),
                Map.entry("driver.allowPublicKeyRetrieval", "true")));
        settings.putAll(ConnectorDialect.login(address, user, 3306));
        address.parameters().forEach((key, value) -> settings.put("driver." + key, value));
        settings.putAll(tls);
        return settings;
    }

    /** The server is told nothing, so only the first is ever read. */
    @Override
    public String offset(long from) {
        return "{\"file\": \"%s\", \"pos\": %d}".formatted(firstFile, from & LogPositions.LAST_OFFSET);
    }

    /** Inside a transaction, a record's offset is where that began. That of a statement by itself is where it ends. */
    @Override
    public void translate(SourceRecord record, Consumer<ChangeStream.Event> events) {
        watch.drain(table -> upset(table, events));
        long offset = ((Number) requireNonNull(record.sourceOffset().get("pos"))).longValue();
        long start = LogPositions.of(
                String.valueOf(record.sourceOffset().get("file")), Math.min(offset, LogPositions.LAST_OFFSET));
        Optional<ChangeRecord> found = ChangeRecord.of(record);
        if (found.filter(envelope ->
                        !envelope.text("ddl").isEmpty() || envelope.text("op").equals("t"))
                .isPresent()) {
            // The definitions that it reads at its start come as statements too, at the first position.
            if (start > first && !HARMLESS.matcher(found.get().text("ddl")).matches()) {
                // A rename names both of its tables.
                Stream.of(found.get().source("table").split(",", -1)).forEach(table -> upset(table, events));
            }
            return;
        }
        if (start > position && offset <= LogPositions.LAST_OFFSET) {
            events.accept(new ChangeStream.Boundary(position, start));
            position = start;
        }
        found.filter(envelope -> !envelope.text("op").isEmpty())
                .ifPresent(envelope -> Optional.ofNullable(tables.get(envelope.source("table")))
                        .ifPresent(captured -> events.accept(change(envelope, captured))));
    }

    @Override
    public void close() {
        watch.close();
    }

    private void upset(String table, Consumer<ChangeStream.Event> events) {
        Optional.ofNullable(tables.get(table))
                .ifPresent(captured -> events.accept(new ChangeStream.Upheaval(captured.table())));
    }

    private static MysqlType.Spelling spelling(SourceColumn column, Charsets charsets) {
        return MysqlType.charset(column.declared())
                .<MysqlType.Spelling>map(charset -> bytes -> charsets.decode((byte[]) bytes, charset))
                .orElseGet(() -> MysqlType.of(column.declared()).fromLog().orElseThrow());
    }

    private static ChangeStream.Event change(ChangeRecord envelope, Captured captured) {
        SourceTable table = captured.table();
        if (!envelope.fits(captured.fields())) {
            return new ChangeStream.Upheaval(table);
        }
        BiFunction<Integer, Object, @Nullable String> text =
                (column, value) -> captured.spellings().get(column).of(value);
        return new ChangeStream.Change(
                table,
                envelope.operation(),
                envelope.row("before", captured.fields(), text),
                envelope.row("after", captured.fields(), text),
                new BitSet(),
                envelope.time());
    }
}
