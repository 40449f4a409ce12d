package dev.growler.planner.upkeep;

import dev.growler.catalog.PendingChange;
import dev.growler.catalog.change.RowCounts;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Call;
import dev.growler.planner.adopt.AddFilesPlanner;
import dev.growler.planner.adopt.RegisterTablePlanner;
import dev.growler.planner.adopt.RelocatePlanner;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.report.Report;
import dev.growler.planner.retention.RetentionPlanner;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.statement.PlanContext;

/** CALL: hands each procedure to its planner. */
public final class ProcedurePlanner {
    private ProcedurePlanner() {}

    public static Plan plan(Call call, PlanContext context) {
        call.catalog().filter(name -> !Names.match(name.text(), Scope.CATALOG)).ifPresent(name -> {
            throw new GrowlerException(SqlState.UNKNOWN_OBJECT, "There is no catalog " + name.text()).at(name.offset());
        });
        return TrinoProcedures.isTrinos(call) ? TrinoProcedures.plan(call, context) : ofSpark(call, context);
    }

    static Plan ofSpark(Call call, PlanContext context) {
        return switch (call.procedure()) {
            case REWRITE_DATA_FILES -> CompactionPlanner.rewriteDataFiles(call, context);
            case REWRITE_POSITION_DELETE_FILES -> DeleteRewritePlanner.plan(call, context);
            case REWRITE_MANIFESTS -> ManifestRewritePlanner.plan(call, context);

            case PENDING_CHANGES -> pendingChanges(call, context);

            case ROLLBACK_TO_SNAPSHOT -> HistoryPlanner.rollbackToSnapshot(call, context);
            case ROLLBACK_TO_TIMESTAMP -> HistoryPlanner.rollbackToTimestamp(call, context);
            case SET_CURRENT_SNAPSHOT -> HistoryPlanner.setCurrentSnapshot(call, context);
            case CHERRYPICK_SNAPSHOT -> HistoryPlanner.cherrypickSnapshot(call, context);
            case FAST_FORWARD -> HistoryPlanner.fastForward(call, context);
            case EXPIRE_SNAPSHOTS -> RetentionPlanner.expireSnapshots(call, context);
            case REMOVE_ORPHAN_FILES -> RetentionPlanner.removeOrphanFiles(call, context);
            case ADD_FILES -> AddFilesPlanner.plan(call, context);
            case REGISTER_TABLE -> RegisterTablePlanner.plan(call, context);
            case ANCESTORS_OF -> HistoryPlanner.ancestorsOf(call, context);
            case PUBLISH_CHANGES -> HistoryPlanner.publishChanges(call, context);
            case CREATE_CHANGELOG_VIEW -> ChangelogViewPlanner.plan(call, context);
            case UNREGISTER_TABLE -> throw new IllegalStateException("Only Trino has unregister_table");
            case RELOCATE -> RelocatePlanner.plan(call, context);
        };
    }

    private static Plan pendingChanges(Call call, PlanContext context) {
        Arguments.of(call, context);
        var report = new Report(
                Report.text("name"),
                Report.text("action"),
                Report.number("rows_inserted"),
                Report.number("rows_updated"),
                Report.number("rows_deleted"),
                Report.number("files_added"),
                Report.number("files_removed"),
                Report.number("files_deleted"));
        for (PendingChange change : context.catalog().pendingChanges()) {
            RowCounts rows = change.rows();
            report.add(
                    change.name(),
                    change.action(),
                    rows.inserted(),
                    rows.updated(),
                    rows.deleted(),
                    change.filesAdded(),
                    change.filesRemoved(),
                    change.filesDeleted());
        }
        return new Plan.Select(Read.of(report.query()));
    }
}
