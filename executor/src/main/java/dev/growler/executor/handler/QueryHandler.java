package dev.growler.executor.handler;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.result.Rows;
import dev.growler.executor.session.Optimization;
import dev.growler.executor.statement.Attempt;
import dev.growler.executor.statement.Handler;
import dev.growler.executor.statement.Operation;
import dev.growler.executor.statement.Result;
import dev.growler.executor.statement.StatementContext;
import dev.growler.parser.ast.Query;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.read.ShortQuery;
import dev.growler.planner.statement.PlanContext;
import java.util.Optional;

/** The handler of a query, whose rows stream to the user. */
record QueryHandler(Query query) implements Handler {
    @Override
    public String tag() {
        return "SELECT";
    }

    @Override
    public Operation plan(Attempt attempt) {
        PlanContext context = attempt.context();
        return attempt.operation(new Plan.Select(context.reads().plan(context.sql(query.text()))));
    }

    @Override
    public Result execute(StatementContext context) {
        return context.run(this::run);
    }

    private Result run(Attempt attempt) {
        PlanContext context = attempt.context();
        if (attempt.allows(Optimization.SKIP_PLANNING) && attempt.session().keptViews() > 0) {
            Optional<ShortQuery> brief = ShortQuery.of(context.sql(query.text()), context.scope(), context.analyzer());
            if (brief.isPresent()) {
                return attempt.stream(brief.get());
            }
        }
        Operation select = plan(attempt);
        boolean isVolatileRetry = !attempt.allows(Optimization.STREAM_RESULTS)
                && context.reads().volatility(context.sql(query.text())) == Volatility.VOLATILE;
        Result result = select.run();
        if (isVolatileRetry) {
            // The first attempt's error was lost. Rows that other random values happen to give must not hide it.
            result.rows().ifPresent(Rows::close);
            throw new GrowlerException(
                    SqlState.INVALID_DATA,
                    "The query failed for one of its random or changing values, and DuckDB did not keep the reason. To see it, run the query as CREATE TEMP TABLE t AS ...");
        }
        return result;
    }

    @Override
    public boolean describesColumns() {
        return true;
    }

    @Override
    public boolean describesParameters() {
        return true;
    }
}
