package dev.growler.ingest;

import dev.growler.executor.statement.Attempt;
import dev.growler.executor.statement.Handler;
import dev.growler.executor.statement.Operation;
import dev.growler.executor.statement.Result;
import dev.growler.executor.statement.StatementContext;
import dev.growler.ingest.load.LoadContext;
import dev.growler.ingest.load.LoadPlanner;
import dev.growler.parser.ast.CopyInto;

/** The handler of COPY INTO. */
record LoadHandler(CopyInto copy) implements Handler {
    @Override
    public String tag() {
        return "COPY";
    }

    @Override
    public Operation plan(Attempt attempt) {
        return new LoadWrites(attempt).operation(LoadPlanner.plan(copy, new LoadContext(attempt, TopicBatches.NONE)));
    }

    @Override
    public Result execute(StatementContext context) {
        return new LoadRun(context, copy).run();
    }
}
