package dev.growler.ingest;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.statement.Attempt;
import dev.growler.executor.statement.Handler;
import dev.growler.executor.statement.Operation;
import dev.growler.executor.statement.Result;
import dev.growler.executor.statement.StatementContext;
import dev.growler.ingest.load.LoadContext;
import dev.growler.ingest.load.LoadPlan;
import dev.growler.ingest.load.LoadPlanner;
import dev.growler.parser.ast.CopyInto;
import java.util.Optional;

/** The handler of COPY INTO. */
record LoadHandler(CopyInto copy) implements Handler {
    @Override
    public String tag() {
        return "COPY";
    }

    @Override
    public Operation plan(Attempt attempt) {
        LoadPlan plan = LoadPlanner.plan(copy, new LoadContext(attempt, TopicBatches.NONE));
        if (plan.refreshes() && !attempt.context().reads().isPlanOnly()) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED, "EXPLAIN ANALYZE of a load with refresh = true is not supported");
        }
        return new LoadWrites(attempt).operation(plan);
    }

    @Override
    public Optional<Sql> fixedColumns() {
        return Optional.of(new LoadReport().query());
    }

    @Override
    public Result execute(StatementContext context) {
        return new LoadRun(context, copy).run();
    }
}
