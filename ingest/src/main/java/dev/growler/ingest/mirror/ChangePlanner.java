package dev.growler.ingest.mirror;

import static dev.growler.ingest.mirror.MirrorWrite.DELETED;
import static dev.growler.ingest.mirror.MirrorWrite.NEW;
import static dev.growler.ingest.mirror.MirrorWrite.OLD;
import static dev.growler.ingest.mirror.MirrorWrite.column;
import static dev.growler.ingest.mirror.SourceValues.cell;

import dev.growler.common.Sql;
import dev.growler.ingest.load.LoadContext;
import dev.growler.ingest.load.OwnLoad;
import dev.growler.ingest.load.TableLoad;
import dev.growler.spi.database.SourceTable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans the write of a table's {@link NetChanges}. */
public final class ChangePlanner {
    private static final Sql OPERATION = cell(NetChanges.OPERATION);
    private static final Sql TIME = cell(NetChanges.TIME);
    private static final Sql COPIES = cell(NetChanges.COPIES);
    private static final Sql LACKING = cell(NetChanges.LACKING);
    private static final Sql DELETES = Sql.name(OwnLoad.DELETES);
    private static final Sql ROW_KEY = Sql.name(MirrorColumns.ROW_KEY);

    private final MirrorWrite write;
    private final NetChanges.Written changes;
    private final List<Sql> origin;
    private final List<Sql> values;
    /** The file's cells, typed. */
    private final Sql entries;

    private ChangePlanner(MirrorWrite write, NetChanges.Written changes) {
        this.write = write;
        this.changes = changes;
        SourceTable source = write.source;
        int first = NetChanges.ORIGIN + source.key().size();
        var typed = new ArrayList<>(List.of(
                OPERATION, Sql.of("CAST(? AS TIMESTAMPTZ)", TIME), Sql.of("CAST(? AS BIGINT)", COPIES), LACKING));
        source.key()
                .forEach(key -> typed.add(
                        SourceValues.typed(cell(typed.size()), source.columns().get(key), source)));
        typed.addAll(write.values(first));
        List<Sql> cells =
                IntStream.range(0, typed.size()).mapToObj(SourceValues::cell).toList();
        this.origin = cells.subList(NetChanges.ORIGIN, first);
        this.values = cells.subList(first, cells.size());
        this.entries = write.stage(Sql.of(
                "FROM (SELECT ? FROM ?) AS typed(?)",
                Sql.list(typed),
                SourceValues.scan(changes.file(), cells.size()),
                Sql.list(cells)));
    }

    /** The next mark is the mirror's own for all but the last part of a batch. */
    public static TableLoad plan(
            Mirror mirror, NetChanges.Written changes, SyncPosition next, SyncOptions options, LoadContext context) {
        var planner = new ChangePlanner(new MirrorWrite(mirror.with(changes.table()), next, options, context), changes);
        return changes.table().key().isEmpty() ? planner.keyless() : planner.keyed();
    }

    private TableLoad keyed() {
        MirrorColumns columns = write.columns;
        var shown = new ArrayList<Sql>();
        values.forEach(value -> shown.add(columns.shown(shown.size(), value)));
        Sql from = entries;
        List<Integer> lacking = changes.lacking().stream()
                .filter(column -> write.isStored(columns.holder(column)))
                .boxed()
                .toList();
        if (!lacking.isEmpty()) {
            from = withOrigins(lacking.stream().map(columns::holder).toList());
            for (int i : lacking) {
                shown.set(
                        i,
                        Sql.of(
                                "CASE WHEN contains(?, ?) THEN ? ELSE ? END",
                                LACKING,
                                Sql.string(" " + i + " "),
                                columns.shownIn(column(OLD, columns.holder(i)), i),
                                shown.get(i)));
            }
        }
        Sql deletes = write.options.softDelete() ? Sql.FALSE : Sql.of("? = ?", OPERATION, DELETED);
        return write.load(Sql.of(
                        "SELECT ?, ? AS ? FROM ?", columns.row(values, shown, OPERATION, TIME), deletes, DELETES, from))
                .upserting(columns.match());
    }

    /** The entries, each beside the stored row that has the values which it lacks. To delete a row that is not there is to do nothing. */
    private Sql withOrigins(List<String> holders) {
        List<String> match = write.columns.match();
        List<Sql> keys = write.columns.matchValues(origin);
        Sql named = Sql.list(IntStream.range(0, keys.size())
                .mapToObj(i -> Sql.of("? AS ?", keys.get(i), Sql.name(match.get(i))))
                .toList());
        var wanted = new LinkedHashSet<>(match);
        wanted.addAll(holders);
        Sql old = write.stageStored(wanted, Sql.of("SELECT ? FROM ? WHERE ? IS NOT NULL", named, entries, LACKING));
        Sql joined = Sql.of(
                "(SELECT *, ? FROM ?) AS ? LEFT JOIN ? AS ? ON ?", named, entries, NEW, old, OLD, write.matching());
        Sql isOrphan = Sql.of("(? IS NOT NULL AND ? IS NULL)", LACKING, column(OLD, match.get(0)));
        write.checkInStep(Sql.of("SELECT 1 FROM ? WHERE ? AND ? <> ?", joined, isOrphan, OPERATION, DELETED));
        return Sql.of("? WHERE NOT ?", joined, isOrphan);
    }

    /** Equal rows have one hash. To remove some of them, all are written anew. */
    private TableLoad keyless() {
        Sql rows =
                write.stage(Sql.of("SELECT ?, ? FROM ?", write.columns.row(values, OPERATION, TIME), COPIES, entries));
        Sql added = Sql.of(
                "SELECT * EXCLUDE (?) FROM (SELECT * REPLACE (unnest(range(?)) AS ?) FROM ? WHERE ? > 0)",
                COPIES,
                COPIES,
                COPIES,
                rows,
                COPIES);
        if (!changes.removes()) {
            return write.load(added).appending();
        }
        Sql removed = write.stage(Sql.of(
                "SELECT ?, -sum(?) AS ?, max(?) AS ? FROM ? WHERE ? < 0 GROUP BY ALL",
                ROW_KEY,
                COPIES,
                COPIES,
                Sql.name(MirrorColumns.CDC_TIMESTAMP),
                TIME,
                rows,
                COPIES));
        Sql old = write.stageStored(
                Stream.concat(write.columns.names().stream(), MirrorColumns.ADDED.stream())
                        .toList(),
                Sql.of("SELECT ? FROM ?", ROW_KEY, rows));
        Sql isLive = Sql.of("? <> ?", Sql.name(MirrorColumns.OP_TYPE), DELETED);
        write.checkInStep(Sql.of(
                "FROM ? LEFT JOIN (SELECT ?, count(*) AS live FROM ? WHERE ? GROUP BY ALL) USING (?) WHERE coalesce(live, 0) < ?",
                removed,
                ROW_KEY,
                old,
                isLive,
                ROW_KEY,
                COPIES));
        Sql judged = Sql.of(
                "SELECT * EXCLUDE (?), ? AND row_number() OVER (PARTITION BY ?, ? ORDER BY ? ASC NULLS LAST) <= coalesce(?, 0) AS ? FROM ? LEFT JOIN ? USING (?)",
                COPIES,
                isLive,
                ROW_KEY,
                isLive,
                Sql.name(MirrorColumns.SYNCED_AT),
                COPIES,
                DELETES,
                old,
                removed,
                ROW_KEY);
        Sql kept = write.options.softDelete()
                ? Sql.of(
                        "SELECT * EXCLUDE (?) REPLACE (?, ?, ?, false AS ?) FROM (?)",
                        TIME,
                        ifDeleted(MirrorColumns.OP_TYPE, DELETED),
                        ifDeleted(MirrorColumns.SYNCED_AT, Sql.of("now()")),
                        ifDeleted(MirrorColumns.CDC_TIMESTAMP, TIME),
                        DELETES,
                        judged)
                : Sql.of("SELECT * EXCLUDE (?) FROM (?)", TIME, judged);
        return write.load(Sql.of("SELECT *, false AS ? FROM (?) UNION ALL BY NAME ?", DELETES, added, kept))
                .replacingGroups(MirrorColumns.ROW_KEY);
    }

    private static Sql ifDeleted(String column, Sql value) {
        return Sql.of("CASE WHEN ? THEN ? ELSE ? END AS ?", DELETES, value, Sql.name(column), Sql.name(column));
    }
}
