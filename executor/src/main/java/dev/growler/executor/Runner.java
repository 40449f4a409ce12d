package dev.growler.executor;

import dev.growler.common.Backoff;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.ParameterValues;
import dev.growler.executor.duck.Workspace;
import dev.growler.parser.ast.CopyInto;
import dev.growler.parser.ast.Explain;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Optimize;
import dev.growler.parser.ast.SourceStatement;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.change.Batches;
import dev.growler.planner.context.Scope;
import dev.growler.planner.load.TopicReader;
import dev.growler.planner.read.PlanObserver;
import dev.growler.planner.statement.Binding;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Takes a connection's statements through their tries, each in a transaction and in its turn at the budget. */
final class Runner {
    private final SessionState state;
    private final Transactions transactions;

    Runner(SessionState state, Transactions transactions) {
        this.state = state;
        this.transactions = transactions;
    }

    Result run(Statement statement, Span text, Binding parameters) {
        state.pipes().discardUsed();
        try {
            return dispatch(statement, text, parameters);
        } finally {
            if (!(statement instanceof Explain explain) || explain.analyze()) {
                state.pipes().markUsed();
            }
        }
    }

    private Result dispatch(Statement statement, Span text, Binding parameters) {
        if (statement instanceof CopyInto copy) {
            return new LoadRun(this, state, transactions.commitsEachStatement(), copy, text, parameters).run();
        } else if (statement instanceof SourceStatement source) {
            state.confinement().check(statement, text);
            return new SourceSteps(this, state, transactions, source, text, parameters).run();
        }
        return retry(shortcuts -> transactions.run(
                edits -> attempt(edits, shortcuts, attempt -> attempt.run(statement, text, List.of(parameters))),
                uncommitted -> {
                    if (uncommitted instanceof Result.Table table) {
                        table.rows().close();
                    }
                }));
    }

    /** For a statement that goes on for long, and keeps its tables fast to read. */
    void compact(TableIdentifier table, Span text, Binding parameters) {
        if (run(new Optimize(new Name(Scope.path(table), 0), Optional.empty()), text, parameters)
                instanceof Result.Table result) {
            result.rows().close();
        }
    }

    /** Gives a query of our own as the result of a statement that has committed. A cancel must not make that look failed. */
    Result conclude(List<String> notices, Sql report) {
        return state.duck()
                .uncancellable(() -> state.withinBudget(() -> transactions.inspect(
                        edits -> attempt(edits, false, attempt -> attempt.report(notices, report)))));
    }

    /** Does work of several attempts, all or none. */
    <T> T transact(Function<Tries, T> work) {
        return retry(
                shortcuts -> transactions.run(edits -> work.apply(new Tries(edits, shortcuts)), uncommitted -> {}));
    }

    /** Runs an INSERT for each entry, all or none, and gives their counts. If it can, it does so as one write. */
    long[] insertAll(Insert insert, Span text, List<List<@Nullable Object>> entries) {
        state.pipes().discardUsed();
        state.pipes().markUsed();
        return retry(shortcuts -> transactions.run(
                edits -> {
                    var counts = new long[entries.size()];
                    if (shortcuts && Batches.canRepeatRows(insert, text)) {
                        Arrays.fill(
                                counts,
                                rows(attempt(edits, true, attempt -> attempt.runAll(insert, text, entries)))
                                        / counts.length);
                    } else {
                        Arrays.setAll(
                                counts,
                                i -> rows(attempt(
                                        edits,
                                        false,
                                        attempt -> attempt.run(
                                                insert, text, List.of(ParameterValues.bind(entries.get(i)))))));
                    }
                    return counts;
                },
                uncommitted -> {}));
    }

    /** Empty if the statement cannot be planned with these values, though it might be with others. */
    <T> Optional<T> examine(Statement statement, Span text, Binding parameters, Attempt.Question<T> question) {
        state.pipes().discardUsed();
        try {
            return Optional.of(transactions.inspect(
                    edits -> attempt(edits, false, attempt -> attempt.examine(statement, text, parameters, question))));
        } catch (GrowlerException e) {
            if (parameters.values().isEmpty() || Signatures.isCertain(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Shows the observer the queries that a statement would run. */
    void observe(Statement statement, Span text, Binding parameters, PlanObserver observer) {
        state.sequences().mark();
        try {
            transactions.inspect(
                    edits -> attempt(edits, true, attempt -> attempt.observe(statement, text, parameters, observer)));
        } finally {
            state.sequences().rewind();
        }
    }

    private static long rows(Result result) {
        return ((Result.Count) result).rows();
    }

    /** Runs work, and again after a conflict or a failed shortcut. The function is told whether it may take shortcuts. */
    private <T> T retry(Function<Boolean, T> work) {
        var backoff = new Backoff(state.duck()::checkCancelled);
        boolean shortcuts = true;
        state.sequences().mark();
        while (true) {
            try {
                boolean allowed = shortcuts;
                return state.withinBudget(() -> {
                    state.sequences().rewind();
                    return work.apply(allowed);
                });
            } catch (Attempt.ShortcutFailed e) {
                shortcuts = false;
            } catch (GrowlerException e) {
                // Nothing was committed, so the statement can be planned again on what the other writer left.
                if (e.state() != SqlState.CONFLICT || !transactions.canRetry() || !backoff.pause()) {
                    throw e;
                }
            }
        }
    }

    private <T> T attempt(Edits edits, boolean shortcuts, Function<Attempt, T> work) {
        return new Tries(edits, shortcuts).attempt(Topics.NONE, work);
    }

    /** Makes attempts within one transaction. */
    final class Tries {
        private final Edits edits;
        private final boolean shortcuts;

        private Tries(Edits edits, boolean shortcuts) {
            this.edits = edits;
            this.shortcuts = shortcuts;
        }

        <T> T attempt(TopicReader topics, Function<Attempt, T> work) {
            Workspace workspace = state.newWorkspace(transactions.now());
            try {
                return work.apply(new Attempt(state, edits, workspace, topics, shortcuts));
            } catch (RuntimeException | Error e) {
                workspace.rollback(e);
                throw e;
            }
        }
    }
}
