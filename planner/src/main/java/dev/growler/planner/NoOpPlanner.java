package dev.growler.planner;

import dev.growler.parser.ast.NoOp;
import dev.growler.planner.context.Columns;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;

/** ANALYZE, CHECKPOINT and REFRESH TABLE. Every commit is durable and records its statistics, and every statement sees the latest one. */
public final class NoOpPlanner {
    private NoOpPlanner() {}

    public static Plan plan(NoOp statement, PlanContext context) {
        statement
                .table()
                .map(context.scope()::table)
                .ifPresent(table -> statement.columns().forEach(column -> Columns.column(table.schema(), column)));
        return Plan.Edit.of();
    }
}
