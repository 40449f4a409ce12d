package dev.growler.jdbc;

import dev.growler.executor.Prepared;
import dev.growler.executor.Result;
import dev.growler.executor.Session;
import dev.growler.executor.result.Column;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.Rows;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of an execute method: it runs the statements and keeps their results until they are asked for. */
final class Execution {
    private static final String WARNING_STATE = "01000";

    /** One statement with its parameters' values. */
    record Call(Prepared statement, List<@Nullable Object> parameters) {}

    /** Also the lock: a connection's threads take turns in the engine. */
    private final Session session;

    private final Watchdog watchdog;
    private final Queue<Result> results = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Rows fetching;
    private @Nullable SQLWarning warnings;
    private @Nullable SQLWarning lastWarning;

    Execution(Session session, int timeoutSeconds) {
        this.session = session;
        this.watchdog = new Watchdog(this::interrupt, timeoutSeconds);
    }

    /**
     * Runs them all now, for a caller may never ask for the later results. Only the last one streams: an earlier query
     * must be known to have succeeded before the next statement may run.
     */
    void run(List<Call> calls) throws SQLException {
        for (int i = 0; i < calls.size(); i++) {
            Result result = start(calls.get(i));
            results.add(result);
            if (i < calls.size() - 1 && result.rows().isPresent()) {
                fetch(result.rows().get(), Execution::spool);
            }
        }
    }

    /** Runs them for their effect, and gives the number of rows that they changed. */
    long count(List<Call> calls) throws SQLException {
        long count = 0;
        for (Call call : calls) {
            Result result = start(call);
            count += result.count().orElse(0);
            if (result.rows().isPresent()) {
                try {
                    fetch(result.rows().get(), Execution::drain);
                } finally {
                    release(result.rows().get());
                }
            }
        }
        return count;
    }

    /** Runs the entries of a batch as one, if the statement that they share is an INSERT. */
    Optional<long[]> insertAll(List<List<Call>> batch) throws SQLException {
        if (batch.isEmpty() || batch.get(0).size() != 1) {
            return Optional.empty();
        }
        Prepared statement = batch.get(0).get(0).statement();
        return inEngine(() -> session.insertAll(
                statement,
                batch.stream().map(calls -> calls.get(0).parameters()).toList()));
    }

    Optional<List<Column>> columns(Call call) throws SQLException {
        return inEngine(() -> session.columns(call.statement(), call.parameters()));
    }

    List<Optional<DataType>> parameterTypes(Prepared statement) throws SQLException {
        return inEngine(() -> session.parameterTypes(statement));
    }

    private Result start(Call call) throws SQLException {
        Result result = inEngine(() -> session.execute(call.statement(), call.parameters()));
        result.notices().forEach(this::warn);
        return result;
    }

    private static Rows spool(Rows rows) {
        rows.spool();
        rows.failure().ifPresent(failure -> {
            throw failure;
        });
        return rows;
    }

    private static Rows close(Rows rows) {
        rows.close();
        return rows;
    }

    private static Rows drain(Rows rows) {
        while (rows.next()) {
            // Any row may still fail the statement.
        }
        return rows;
    }

    @Nullable
    Result nextResult() {
        return results.poll();
    }

    boolean hasResults() {
        return !results.isEmpty();
    }

    boolean nextRow(Rows rows) throws SQLException {
        return rows.isNextReady() ? rows.next() : fetch(rows, Rows::next);
    }

    /** DuckDB writes the text of a nested value by recursion, so that is left to the engine's stack. */
    @Nullable
    String text(Rows rows, int column) {
        return rows.isTextReady(column)
                ? rows.text(column)
                : session.read(rows, same -> Optional.ofNullable(same.text(column)))
                        .orElse(null);
    }

    private <T> T fetch(Rows rows, Function<Rows, T> reader) throws SQLException {
        fetching = rows;
        try {
            return inEngine(() -> session.read(rows, reader));
        } finally {
            fetching = null;
        }
    }

    private <T> T inEngine(Supplier<T> call) throws SQLException {
        synchronized (session) {
            return watchdog.watch(call);
        }
    }

    void cancel() {
        watchdog.cancel();
    }

    private void interrupt() {
        Rows rows = fetching;
        if (rows != null) {
            rows.cancel();
        } else {
            session.cancel();
        }
    }

    void release(Rows rows) throws SQLException {
        SqlExceptions.translating(() -> session.read(rows, Execution::close));
    }

    void discardResults() throws SQLException {
        for (Result result = nextResult(); result != null; result = nextResult()) {
            if (result.rows().isPresent()) {
                release(result.rows().get());
            }
        }
    }

    private void warn(String notice) {
        var warning = new SQLWarning(notice, WARNING_STATE);
        if (lastWarning == null) {
            warnings = warning;
        } else {
            lastWarning.setNextWarning(warning);
        }
        lastWarning = warning;
    }

    @Nullable
    SQLWarning warnings() {
        return warnings;
    }

    void clearWarnings() {
        warnings = null;
        lastWarning = null;
    }
}
