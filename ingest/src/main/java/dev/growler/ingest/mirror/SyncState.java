package dev.growler.ingest.mirror;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.loads.LoadNote;
import dev.growler.catalog.loads.LoadRecord;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.ingest.load.LoadContext;
import dev.growler.ingest.load.OwnLoad;
import dev.growler.ingest.load.TableLoad;
import dev.growler.parser.ast.Name;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.read.Contents;
import dev.growler.planner.report.Report;
import dev.growler.planner.statement.PlanContext;
import dev.growler.spi.database.DatabaseAddress;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.JsonUtil;

/**
 * The state of a schema's change capture, which the load record of a small table holds. A table without changes takes no
 * commit, so only the sync state knows that it is up to date.
 *
 * @param reader names what the server keeps for it
 * @param source the URL, without secrets
 * @param identity empty if the record has been lost, and only the rows have told of the reader
 * @param tables those that are being captured, by their folded names
 * @param fingerprint of the log that the positions are in; empty if it has none, or none has been taken yet
 */
public record SyncState(String reader, String source, String identity, Map<String, Entry> tables, String fingerprint) {
    static final String TABLE = "_growler_sync";

    /** Its name on a catalog that takes no leading underscore. */
    private static final String PLAIN_TABLE = "growler_sync";

    public SyncState {
        // The first release stored none.
        fingerprint = requireNonNullElse(fingerprint, "");
        // It goes into the source's SQL, and anyone who can write to the warehouse could have changed it.
        if (!reader.matches("growler_[0-9a-f]{32}")) {
            throw new IllegalArgumentException("Not the name of a reader: " + reader);
        }
    }

    /** The table whose mark has the position {@code own} has had every change before {@code reached}. */
    public record Entry(long own, long reached) {}

    public static SyncState fresh(DatabaseAddress source, String identity) {
        return new SyncState(
                "growler_" + UUID.randomUUID().toString().replace("-", ""), source.storable(), identity, Map.of(), "");
    }

    public static TableIdentifier tableIn(Namespace schema, PlanContext context) {
        return TableIdentifier.of(
                schema, context.catalog().traits(schema).takesLeadingUnderscore() ? TABLE : PLAIN_TABLE);
    }

    /** Refuses a plan that drops a sync state, which would leave the source keeping its log for a reader that never comes. */
    public static Plan sparedBy(Plan drops, PlanContext context) {
        for (CatalogEdit edit : ((Plan.Edit) drops).edits()) {
            if (edit instanceof CatalogEdit.DropTable drop
                    && drop.table().equals(tableIn(drop.table().namespace(), context))
                    && of(drop.table().namespace(), context).isPresent()) {
                throw new GrowlerException(
                        SqlState.NOT_READY,
                        "Schema %s captures a database's changes, which that would go on keeping. Run DROP SYNC %1$s first"
                                .formatted(drop.table().namespace()));
            }
        }
        return drops;
    }

    public static Optional<SyncState> of(Namespace schema, PlanContext context) {
        return Mirror.find(tableIn(schema, context), context)
                .flatMap(table -> LoadRecords.ifKept(table)
                        .map(record -> in(record, table.id()))
                        .orElseGet(() -> inRows(table, context)));
    }

    public boolean isOf(String database) {
        return identity.isEmpty() || identity.equals(database);
    }

    public SyncState identifiedAs(String database) {
        return new SyncState(reader, source, database, tables, fingerprint);
    }

    public SyncState inLog(String logFingerprint) {
        return new SyncState(reader, source, identity, tables, logFingerprint);
    }

    /** It has no positions, so each table is copied again, but what the server keeps is not left behind. */
    private static Optional<SyncState> inRows(TableVersion table, PlanContext context) {
        Sql rows = context.reads().hidden(new Contents.Stored(table, false)).name();
        return context
                .lookup()
                .rows(context.reads().plan(Sql.of("SELECT reader, source FROM ? LIMIT 1", rows)))
                .stream()
                .findFirst()
                .map(row -> new SyncState(requireNonNull(row.get(0)), requireNonNull(row.get(1)), "", Map.of(), ""));
    }

    private static Optional<SyncState> in(LoadRecord record, TableIdentifier table) {
        return Optional.ofNullable(record.positions().get(SyncPosition.KEY)).map(json -> {
            try {
                return JsonUtil.mapper().readValue(json, SyncState.class);
            } catch (JsonProcessingException e) {
                throw new GrowlerException(SqlState.DAMAGED_TABLE, "Cannot read the state of the sync in " + table, e);
            }
        });
    }

    /** Where a mirror's changes go on from. Empty if it has to be copied: if it is new or redefined, or has been rolled back. */
    public Optional<Long> position(Mirror mirror, String stamp) {
        return Optional.ofNullable(tables.get(keyOf(mirror)))
                .flatMap(entry -> mirror.mark()
                        .filter(mark -> mark.stamp().equals(stamp))
                        .flatMap(SyncPosition::position)
                        .map(Long::valueOf)
                        .filter(own -> own >= entry.own())
                        .map(own -> own == entry.own() ? entry.reached() : own));
    }

    /** The sync state that has just these mirrors, each at its position. */
    public SyncState with(Map<Mirror, Long> positions, DatabaseAddress address) {
        var entries = new TreeMap<String, Entry>();
        positions.forEach((mirror, reached) -> entries.put(
                keyOf(mirror),
                new Entry(
                        Long.parseLong(
                                mirror.mark().flatMap(SyncPosition::position).orElseThrow()),
                        reached)));
        return new SyncState(reader, address.storable(), identity, entries, fingerprint);
    }

    /** Its table gets a row for each entry, for people to read. */
    public TableLoad replacing(Optional<SyncState> earlier, Namespace schema, LoadContext context) {
        TableIdentifier table = tableIn(schema, context);
        if (Mirror.find(table, context)
                .filter(stored -> !stored.metadata().properties().containsKey(Mirror.PROPERTY))
                .isPresent()) {
            throw new GrowlerException(
                    SqlState.ALREADY_EXISTS, "SYNC needs the name %s for a table of its own".formatted(table));
        } else if (!of(schema, context).equals(earlier)) {
            throw new GrowlerException(
                    SqlState.NOT_READY,
                    "Another SYNC or a DROP SYNC has changed the schema %s meanwhile".formatted(schema));
        }
        var rows = new Report(
                Report.text("table_name"), Report.text("source"), Report.text("reader"), Report.number("position"));
        tables.forEach((name, entry) -> rows.add(name, source, reader, entry.reached()));
        var note = new LoadNote(
                LoadRecords.of(Mirror.find(table, context), true),
                new LoadRecord(
                        Map.of(),
                        Set.of(),
                        Map.of(
                                SyncPosition.KEY,
                                JsonUtil.mapper().valueToTree(this).toString())),
                false);
        return new OwnLoad(
                        new Name(Scope.path(table), 0),
                        Sql.of("SELECT *, now() AS synced_at FROM (?)", rows.query()),
                        note,
                        context)
                .replacing(Map.of(Mirror.PROPERTY, TABLE))
                .withTally(Optional.empty());
    }

    private static String keyOf(Mirror mirror) {
        return Names.fold(mirror.table().name());
    }
}
