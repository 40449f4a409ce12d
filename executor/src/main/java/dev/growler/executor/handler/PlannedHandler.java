package dev.growler.executor.handler;

import dev.growler.executor.statement.Attempt;
import dev.growler.executor.statement.Handler;
import dev.growler.executor.statement.Operation;
import dev.growler.executor.statement.Result;
import dev.growler.executor.statement.StatementContext;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import java.util.function.Consumer;
import java.util.function.Function;

/** The handler of a statement that the planner turns into one {@link Plan}. */
record PlannedHandler(
        String tag, Function<PlanContext, Plan> planner, boolean describesColumns, boolean describesParameters)
        implements Handler {
    static PlannedHandler of(String tag, Function<PlanContext, Plan> planner) {
        return new PlannedHandler(tag, planner, false, false);
    }

    /** For a statement that lists what the catalog holds. */
    static PlannedHandler listing(String tag, Function<PlanContext, Plan> planner) {
        return new PlannedHandler(tag, planner, true, false);
    }

    /** For a change of rows, which may return some. */
    static PlannedHandler change(String tag, Function<PlanContext, Plan> planner) {
        return new PlannedHandler(tag, planner, true, true);
    }

    @Override
    public Operation plan(Attempt attempt) {
        return attempt.operation(planner.apply(attempt.context()));
    }

    /** The same handler, with a step that comes before its transaction. */
    Handler after(Consumer<StatementContext> preparation) {
        return new Handler() {
            @Override
            public String tag() {
                return tag;
            }

            @Override
            public Operation plan(Attempt attempt) {
                return PlannedHandler.this.plan(attempt);
            }

            @Override
            public Result execute(StatementContext context) {
                preparation.accept(context);
                return Handler.super.execute(context);
            }
        };
    }
}
