package dev.growler.ingest.mirror;

import dev.growler.catalog.loads.LoadNote;
import dev.growler.catalog.loads.LoadRecord;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.ingest.load.LoadContext;
import dev.growler.ingest.load.OwnLoad;
import dev.growler.ingest.load.TableLoad;
import dev.growler.parser.ast.Name;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.read.Contents;
import dev.growler.planner.read.Relation;
import dev.growler.planner.read.ScanFilters;
import dev.growler.spi.database.SourceTable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expression;

/** One write to a mirror, and what all kinds of them need. */
final class MirrorWrite {
    static final Sql OLD = Sql.name(RowAddress.HIDDEN + "_was");
    static final Sql NEW = Sql.name(RowAddress.HIDDEN + "_is");
    static final Sql DELETED = Sql.string("d");

    final SourceTable source;
    final MirrorColumns columns;
    final SyncOptions options;
    final LoadContext context;
    final Optional<TableVersion> stored;
    private final TableIdentifier table;
    private final LoadNote note;
    private int staged;

    /** The table must still have the mirror's mark. Unless the next is another, only a change of rows takes a snapshot. */
    MirrorWrite(Mirror mirror, SyncPosition next, SyncOptions options, LoadContext context) {
        this.source = mirror.source();
        this.columns = new MirrorColumns(source, options.normalize());
        this.options = options;
        this.context = context;
        this.table = mirror.table();
        this.stored = Mirror.find(table, context);
        LoadRecord seen = LoadRecords.of(stored, options.force());
        if (!SyncPosition.in(seen).equals(mirror.mark())) {
            throw new GrowlerException(
                    SqlState.NOT_READY,
                    "Table %s was changed while it was being synced. Is another SYNC running?".formatted(table));
        }
        this.note = Optional.of(next).equals(mirror.mark()) ? LoadNote.NONE : noteOf(seen, next);
        columns.checkNames();
    }

    static Sql column(Sql alias, String name) {
        return Sql.of("?.?", alias, Sql.name(name));
    }

    OwnLoad load(Sql rows) {
        return new OwnLoad(name(), rows, note, context);
    }

    /** A table that is defined anew starts without a record, so this writes the mark in any case. */
    TableLoad replace(Sql rows, SyncPosition next) {
        return new OwnLoad(
                        name(),
                        rows,
                        new LoadNote(
                                LoadRecord.EMPTY, noteOf(LoadRecord.EMPTY, next).added(), true),
                        context)
                .replacing(Map.of(Mirror.PROPERTY, source.fullName()));
    }

    /** The source's values, typed, in a file where other cells may come before them. */
    List<Sql> values(int first) {
        return IntStream.range(0, source.columns().size())
                .mapToObj(i -> SourceValues.typed(
                        SourceValues.cell(first + i), source.columns().get(i), source))
                .toList();
    }

    Relation storedRows() {
        return context.reads().hidden(new Contents.Stored(stored.orElseThrow(), false));
    }

    boolean isStored(String column) {
        return stored.orElseThrow().schema().asStruct().field(column) != null;
    }

    Sql stage(Sql rows) {
        return Sql.name(stage(Read.of(rows)));
    }

    /** Stages some columns of the stored rows that match those of a query, which has the columns to match by. */
    Sql stageStored(Collection<String> wanted, Sql keys) {
        Relation rows = storedRows();
        String sought = stage(Read.of(keys));
        Sql joined = Sql.of("? AS ? ON ?", Sql.name(sought), NEW, matching());
        Expression filter = context.reads()
                .joinFilter(Sql.of("SELECT 1 FROM ? AS ? JOIN ?", rows.name(), OLD, joined), rows, sought);
        Sql found = Sql.of(
                "SELECT ? FROM ? AS ? SEMI JOIN ?",
                Sql.list(wanted, name -> column(OLD, name)),
                rows.name(),
                OLD,
                joined);
        return Sql.name(stage(context.reads().plan(found, new ScanFilters(Map.of(rows.marker(), filter)))));
    }

    /** Whether {@link #OLD} and {@link #NEW} are one row of the source. */
    Sql matching() {
        return Sql.join(
                " AND ",
                columns.match().stream()
                        .map(name -> Sql.of("? = ?", column(OLD, name), column(NEW, name)))
                        .toList());
    }

    /** Fails if the query has a row. */
    void checkInStep(Sql missing) {
        if (!context.lookup().rows(Sql.of("SELECT 1 FROM (?) LIMIT 1", missing)).isEmpty()) {
            throw new GrowlerException(
                    SqlState.NOT_READY,
                    "Table %s lacks a row that was changed in %s. Has something other than SYNC written to it? TRUNCATE it, and the next SYNC copies it again"
                            .formatted(table, source.fullName()));
        }
    }

    private Name name() {
        return new Name(Scope.path(table), 0);
    }

    private static LoadNote noteOf(LoadRecord seen, SyncPosition next) {
        return new LoadNote(seen, new LoadRecord(Map.of(), Set.of(), Map.of(SyncPosition.KEY, next.text())), false);
    }

    private String stage(Read rows) {
        String name = RowAddress.HIDDEN + "_sync" + staged++;
        context.stage(name, rows);
        return name;
    }
}
