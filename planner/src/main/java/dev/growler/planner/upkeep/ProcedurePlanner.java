package dev.growler.planner.upkeep;

import dev.growler.catalog.PendingChange;
import dev.growler.catalog.change.RowCounts;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Call;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.show.Report;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.statement.PlanContext;
import java.util.List;

/** CALL: hands each procedure to its planner. */
public final class ProcedurePlanner {
    private ProcedurePlanner() {}

    public static Plan plan(Call call, PlanContext context) {
        call.catalog().filter(name -> !Names.match(name.text(), Scope.CATALOG)).ifPresent(name -> {
            throw new GrowlerException(SqlState.UNKNOWN_OBJECT, "There is no catalog " + name.text()).at(name.offset());
        });
        return switch (call.procedure()) {
            case REWRITE_DATA_FILES, REWRITE_POSITION_DELETE_FILES, REWRITE_MANIFESTS -> throw unsupported(call);

            case PENDING_CHANGES -> pendingChanges(call, context);

            case ROLLBACK_TO_SNAPSHOT, ROLLBACK_TO_TIMESTAMP, SET_CURRENT_SNAPSHOT -> throw unsupported(call);
            case CHERRYPICK_SNAPSHOT, FAST_FORWARD, EXPIRE_SNAPSHOTS, REMOVE_ORPHAN_FILES -> throw unsupported(call);
            case ADD_FILES, REGISTER_TABLE, RELOCATE -> throw unsupported(call);
        };
    }

    static Arguments arguments(Call call, PlanContext context, String... parameters) {
        return new Arguments(
                Names.fold(call.procedure().name()), call.offset(), List.of(parameters), call.arguments(), context);
    }

    private static Plan pendingChanges(Call call, PlanContext context) {
        arguments(call, context);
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

    private static GrowlerException unsupported(Call call) {
        return new GrowlerException(
                SqlState.NOT_SUPPORTED, Names.fold(call.procedure().name()) + " is not supported");
    }
}
