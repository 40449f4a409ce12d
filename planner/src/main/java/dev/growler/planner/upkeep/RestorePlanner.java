package dev.growler.planner.upkeep;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.DroppedTable;
import dev.growler.catalog.change.Restoration;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Restore;
import dev.growler.parser.ast.UndoRun;
import dev.growler.planner.context.SupportedTables;
import dev.growler.planner.define.DroppedTables;
import dev.growler.planner.define.MaterializedViewPlanner;
import dev.growler.planner.define.SnapshotFit;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.read.SchemaDrift;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.statement.Snapshots;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** RESTORE TABLE and UNDO RUN, which take main back to an earlier state with a new commit. */
public final class RestorePlanner {
    private RestorePlanner() {}

    public static Plan plan(Restore restore, PlanContext context) {
        checkOnMain(context);
        TableVersion table = context.scope().table(restore.table());
        MaterializedViewPlanner.checkIsTable(table);
        TableVersion past = Snapshots.at(table, restore.unit(), restore.point(), context);
        return new Plan.Edit(List.of(edit(table, past, context)), List.of(notice(table, past, context)));
    }

    public static Plan plan(UndoRun undo, PlanContext context) {
        checkOnMain(context);
        String run = context.constant(undo.run());
        CatalogView catalog = context.catalog();
        var edits = new ArrayList<CatalogEdit>();
        var notices = new ArrayList<String>();
        var tables = new ArrayList<TableVersion>();
        Stream.concat(Stream.of(Namespace.empty()), catalog.attached().stream().map(Namespace::of))
                .flatMap(root -> catalog.tablesBelow(root).stream())
                .forEach(id -> tables.add(catalog.load(id)));
        List<DroppedTable> drops = droppedBy(run, catalog);
        checkNothingExpired(run, tables, drops, catalog);
        boolean real = !context.settings().dryRun();
        var gone = new HashSet<TableIdentifier>();
        for (TableVersion table : tables) {
            var history = new RunHistory(table, run);
            history.start().ifPresent(start -> {
                if (start.created()) {
                    gone.add(table.id());
                    edits.add(new CatalogEdit.DropTable(table.id(), false));
                    notices.add("%s table %s, which the run created"
                            .formatted(real ? "Dropped" : "Would drop", table.id()));
                } else {
                    edits.add(edit(SupportedTables.check(table), history.at(start), context));
                    notices.add(notice(table, history.at(start), context));
                }
            });
        }
        for (DroppedTable dropped : drops) {
            if (!gone.contains(dropped.id())
                    && tables.stream().anyMatch(table -> table.id().equals(dropped.id()))) {
                throw new GrowlerException(
                        SqlState.NOT_READY,
                        "Cannot undo run %s: it dropped table %s, and another table has that name now. Rename that one first"
                                .formatted(run, dropped.id()));
            }
            edits.addAll(DroppedTables.bringBack(dropped, dropped.id(), catalog));
            notices.add((real ? "Brought back table " : "Would bring back table ") + dropped.id());
            var history = new RunHistory(catalog.loadDropped(dropped), run);
            history.start().ifPresent(start -> edits.add(edit(history.table(), history.at(start), context)));
        }
        if (edits.isEmpty()) {
            throw new GrowlerException(
                            SqlState.UNKNOWN_OBJECT,
                            "No table shows a change of run %s; runs() lists the runs".formatted(run))
                    .at(undo.run().offset());
        }
        return new Plan.Edit(edits, notices);
    }

    /** A table whose snapshots of the run have expired would otherwise pass for one that the run left alone. */
    private static void checkNothingExpired(
            String run, List<TableVersion> tables, List<DroppedTable> drops, CatalogView catalog) {
        List<RunHistory> histories = Stream.concat(
                        tables.stream(), drops.stream().map(catalog::loadDropped))
                .map(table -> new RunHistory(table, run))
                .toList();
        long began = LongStream.concat(
                        histories.stream().flatMapToLong(RunHistory::beginnings),
                        drops.stream().mapToLong(DroppedTable::runBegan))
                .min()
                .orElse(Long.MAX_VALUE);
        histories.forEach(history -> history.checkShowsAll(began));
    }

    private static List<DroppedTable> droppedBy(String run, CatalogView catalog) {
        // Of several tables of one name, the first to be dropped is the one from before the run.
        var first = new LinkedHashMap<TableIdentifier, DroppedTable>();
        catalog.schemasBelow(Namespace.empty()).stream()
                .flatMap(schema -> catalog.droppedIn(schema).stream())
                .filter(table ->
                        table.run().equals(run) && !new RunHistory(catalog.loadDropped(table), run).createdIt())
                .forEach(table -> first.put(table.id(), table));
        return List.copyOf(first.values());
    }

    private static void checkOnMain(PlanContext context) {
        context.settings().branch().ifPresent(branch -> {
            throw new GrowlerException(
                    SqlState.INVALID_TRANSACTION_STATE,
                    "Cannot move main while on the branch %s. RESET branch first".formatted(branch));
        });
    }

    private static CatalogEdit edit(TableVersion table, TableVersion past, PlanContext context) {
        Snapshot target = past.snapshot();
        TableMetadata.Builder moved;
        if (target == null) {
            moved = TableMetadata.buildFrom(table.metadata()).removeRef(SnapshotRef.MAIN_BRANCH);
        } else {
            SchemaDrift.checkReadable(past);
            moved = TableMetadata.buildFrom(new SnapshotFit(table, target, context).withColumns(past.schema()))
                    .setBranchSnapshot(target.snapshotId(), SnapshotRef.MAIN_BRANCH);
        }
        return new CatalogEdit.ChangeTable(table.id(), new Restoration(moved.build()));
    }

    private static String notice(TableVersion table, TableVersion past, PlanContext context) {
        Snapshot target = past.snapshot();
        return "%s table %s to %s%s"
                .formatted(
                        context.settings().dryRun() ? "Would restore" : "Restored",
                        table.id(),
                        target == null ? "having no rows" : "snapshot " + target.snapshotId(),
                        target == null || past.schema().sameSchema(table.schema())
                                ? ""
                                : ", with the columns that it had then");
    }
}
