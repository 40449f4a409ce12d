package dev.growler.executor.handler;

import dev.growler.executor.statement.Handler;
import dev.growler.parser.ast.CopyInto;
import dev.growler.parser.ast.SourceStatement;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;

/** The statements that bring rows in from files, topics and databases. A module above this one handles them. */
public interface Ingestion {
    Handler handlerOf(CopyInto statement);

    Handler handlerOf(SourceStatement statement);

    /** Gives back a plan that drops tables, unless a source still keeps its log for one of them. */
    Plan checkDrops(Plan drops, PlanContext context);
}
