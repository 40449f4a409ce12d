package dev.growler.executor.statement;

import dev.growler.common.Backoff;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.result.Rows;
import dev.growler.executor.session.Optimization;
import dev.growler.executor.session.SessionState;
import dev.growler.executor.session.StatementCatalog;
import dev.growler.executor.session.Transactions;
import dev.growler.parser.ast.Query;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.read.PlanObserver;
import dev.growler.planner.statement.Binding;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One statement on its connection. It gives the statement's handler transactions, and runs them again after a conflict or a failed optimisation. */
public final class StatementContext {
    private static final Logger LOG = LoggerFactory.getLogger(StatementContext.class);

    /** A statement that commits by itself first relies on running again. */
    private static final int TRIES_WITHOUT_LEASES = 2;

    private final SessionState session;
    private final Transactions transactions;
    private final Statement.Visitor<Handler> handlers;
    private final Statement statement;
    private final Span text;
    private final Binding parameters;

    public StatementContext(
            SessionState session,
            Transactions transactions,
            Statement.Visitor<Handler> handlers,
            Statement statement,
            Span text,
            Binding parameters) {
        this.session = session;
        this.transactions = transactions;
        this.handlers = handlers;
        this.statement = statement;
        this.text = text;
        this.parameters = parameters;
    }

    /** The attempts that one transaction is made of. */
    public final class Attempts {
        private final StatementCatalog edits;
        private final Set<Optimization> optimizations;

        private Attempts(StatementCatalog edits, Set<Optimization> optimizations) {
            this.edits = edits;
            this.optimizations = optimizations;
        }

        public <T> T next(Function<Attempt, T> work) {
            Workspace workspace = session.newWorkspace(transactions.now());
            try {
                return new Attempt(StatementContext.this, edits, workspace, optimizations).complete(work);
            } catch (RuntimeException | Error e) {
                workspace.rollback(e);
                throw e;
            }
        }

        boolean allow(Optimization optimization) {
            return optimizations.contains(optimization);
        }

        Attempts unoptimized() {
            return new Attempts(edits, Set.of());
        }
    }

    public SessionState session() {
        return session;
    }

    public Transactions transactions() {
        return transactions;
    }

    public Statement statement() {
        return statement;
    }

    public Span text() {
        return text;
    }

    public Binding parameters() {
        return parameters;
    }

    Handler handler() {
        return statement.accept(handlers);
    }

    public StatementContext with(Binding others) {
        return new StatementContext(session, transactions, handlers, statement, text, others);
    }

    /** The context of another statement on the same connection. */
    StatementContext forText(Span other) {
        return new StatementContext(
                session, transactions, handlers, session.parse(other), other, Binding.of(List.of()));
    }

    public Result execute() {
        Handler handler = handler();
        session.pipes().discardUsed();
        try {
            return handler.execute(this).tagged(handler.tag());
        } finally {
            if (handler.consumesPipes()) {
                session.pipes().markUsed();
            }
        }
    }

    public AutomaticUpkeep upkeep() {
        return new AutomaticUpkeep(session, handlers);
    }

    /** Does one attempt's work, all or none. */
    public <T> T run(Function<Attempt, T> work) {
        return transact(attempts -> attempts.next(work));
    }

    /** Does one attempt's work without optimisations, and gives up at a conflict. */
    <T> T runOnce(Function<Attempt, T> work) {
        return session.withinBudget(() -> transactions.run(
                edits -> new Attempts(edits, Set.of()).next(work), false, false, StatementContext::discard));
    }

    /** Does the work of several attempts, all or none. */
    public <T> T transact(Function<Attempts, T> work) {
        var backoff = new Backoff(session.duck()::checkCancelled);
        Set<Optimization> optimizations = EnumSet.allOf(Optimization.class);
        session.sequences().mark();
        for (int tries = 1; ; tries++) {
            boolean isHarried = tries > TRIES_WITHOUT_LEASES;
            try {
                return session.withinBudget(() -> {
                    session.sequences().rewind();
                    return transactions.run(
                            edits -> work.apply(new Attempts(edits, optimizations)),
                            statement instanceof Query,
                            isHarried,
                            StatementContext::discard);
                });
            } catch (Optimization.Failed e) {
                LOG.info(
                        "Running {} again without optimisations, as {} failed",
                        handler().tag(),
                        e.getMessage());
                optimizations.clear();
            } catch (GrowlerException e) {
                // Nothing was committed, so the statement can be planned again on what the other writer left.
                if (e.state() != SqlState.CONFLICT || !transactions.canRetry() || !backoff.pause()) {
                    throw e;
                }
                LOG.info("Running {} again after a conflict: {}", handler().tag(), e.getMessage());
            }
        }
    }

    private static void discard(Object uncommitted) {
        if (uncommitted instanceof Result result) {
            result.rows().ifPresent(Rows::close);
        }
    }

    /** Gives a query of our own as the result of a statement that has committed. A cancel must not make that look failed. */
    public Result report(Sql rows) {
        return session.duck()
                .uncancellable(() -> session.withinBudget(() -> inspect(Set.of(), attempt -> attempt.start(rows))));
    }

    /** Plans the statement for a question about it, and leaves nothing behind. */
    <T> T examine(Function<Attempt, T> question) {
        session.pipes().discardUsed();
        return inspect(Set.of(), attempt -> {
            attempt.context().reads().planOnly();
            return question.apply(attempt);
        });
    }

    /** Plans the statement only to show the observer its queries. */
    void observe(PlanObserver observer, Consumer<Attempt> planning) {
        session.sequences().mark();
        try {
            inspect(EnumSet.allOf(Optimization.class), attempt -> {
                attempt.observe(observer);
                planning.accept(attempt);
                return observer;
            });
        } catch (Optimization.Failed e) {
            inspect(Set.of(), attempt -> {
                attempt.observe(observer);
                planning.accept(attempt);
                return observer;
            });
        } finally {
            session.sequences().rewind();
        }
    }

    private <T> T inspect(Set<Optimization> optimizations, Function<Attempt, T> work) {
        return transactions.inspect(edits -> new Attempts(edits, optimizations).next(work));
    }
}
