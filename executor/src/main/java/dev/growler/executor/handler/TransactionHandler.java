package dev.growler.executor.handler;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.session.Transactions;
import dev.growler.executor.statement.Attempt;
import dev.growler.executor.statement.Handler;
import dev.growler.executor.statement.Operation;
import dev.growler.executor.statement.Result;
import dev.growler.executor.statement.StatementContext;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The handler of BEGIN, COMMIT, ROLLBACK and the statements about savepoints.
 *
 * @param action gives the notices
 */
record TransactionHandler(String tag, Function<Transactions, List<String>> action) implements Handler {
    static TransactionHandler silent(String tag, Consumer<Transactions> action) {
        return new TransactionHandler(tag, transactions -> {
            action.accept(transactions);
            return List.of();
        });
    }

    @Override
    public Operation plan(Attempt attempt) {
        throw new GrowlerException(
                SqlState.NOT_SUPPORTED, "BEGIN, COMMIT, ROLLBACK and savepoints have no plan to explain");
    }

    @Override
    public Result execute(StatementContext context) {
        return Result.DONE.with(action.apply(context.transactions()));
    }

    @Override
    public boolean consumesPipes() {
        return false;
    }
}
