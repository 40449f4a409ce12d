package dev.growler.executor;

import dev.growler.parser.ast.CopyInto;
import dev.growler.planner.load.LoadPlanner;

/** The handler of COPY INTO. */
record LoadHandler(CopyInto copy) implements Handler {
    @Override
    public String tag() {
        return "COPY";
    }

    @Override
    public Operation plan(Attempt attempt) {
        return new Loads(attempt).operation(LoadPlanner.plan(copy, attempt.context()));
    }

    @Override
    public Result execute(StatementContext context) {
        return new LoadRun(context, copy).run();
    }
}
