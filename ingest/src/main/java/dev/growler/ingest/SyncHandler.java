package dev.growler.ingest;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.statement.Attempt;
import dev.growler.executor.statement.Handler;
import dev.growler.executor.statement.Operation;
import dev.growler.executor.statement.Result;
import dev.growler.executor.statement.StatementContext;
import dev.growler.parser.ast.SourceStatement;
import dev.growler.planner.read.PlanObserver;
import java.util.Optional;

/** The handler of DISCOVER, SYNC and DROP SYNC, which run in steps. */
record SyncHandler(SourceStatement statement) implements Handler {
    @Override
    public String tag() {
        return statement instanceof SourceStatement.Discover
                ? "DISCOVER"
                : statement instanceof SourceStatement.Sync ? "SYNC" : "DROP SYNC";
    }

    @Override
    public Operation plan(Attempt attempt) {
        throw new GrowlerException(SqlState.NOT_SUPPORTED, "DISCOVER, SYNC and DROP SYNC have no one plan to explain");
    }

    @Override
    public void observe(StatementContext context, PlanObserver observer) {
        observer.query(Sql.list(context.parameters().values()), Optional.empty());
    }

    @Override
    public Result execute(StatementContext context) {
        context.session().confinement().check(statement, context.text());
        return new SyncExecution(context, statement).run();
    }
}
