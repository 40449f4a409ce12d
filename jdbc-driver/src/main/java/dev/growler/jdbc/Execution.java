package dev.growler.jdbc;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.Prepared;
import dev.growler.executor.Request;
import dev.growler.executor.Session;
import dev.growler.executor.result.Column;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.Rows;
import dev.growler.executor.statement.BatchRun;
import dev.growler.executor.statement.Result;
import dev.growler.jdbc.metadata.RowCursor;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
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

    private final Session session;

    private final Request request;
    private final Queue<Result> results = new ConcurrentLinkedQueue<>();
    private final GeneratedKeys keys = new GeneratedKeys();
    private @Nullable SQLWarning warnings;
    private @Nullable SQLWarning lastWarning;

    Execution(Session session, int timeoutSeconds) {
        this.session = session;
        this.request = new Request(session, timeoutSeconds);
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

    /** Runs the entries of a batch as one, if the statement that they share is a change. */
    Optional<long[]> runTogether(List<List<Call>> batch) throws SQLException {
        if (batch.isEmpty() || batch.get(0).size() != 1) {
            return Optional.empty();
        }
        Prepared statement = batch.get(0).get(0).statement();
        Optional<BatchRun.Outcome> outcome = inEngine(same -> same.executeBatch(
                statement,
                batch.stream().map(calls -> calls.get(0).parameters()).toList()));
        for (Rows returned : outcome.map(BatchRun.Outcome::rows).orElse(List.of())) {
            if (statement.givesKeys()) {
                keys.take(new StreamedRows(returned, this));
            } else {
                release(returned);
            }
        }
        return outcome.map(BatchRun.Outcome::counts);
    }

    RowCursor keys() {
        return keys.cursor();
    }

    Optional<List<Column>> columns(Call call) throws SQLException {
        return inEngine(same -> same.columns(call.statement(), call.parameters()));
    }

    List<Optional<DataType>> parameterTypes(Prepared statement) throws SQLException {
        return inEngine(same -> same.parameterTypes(statement));
    }

    private Result start(Call call) throws SQLException {
        Result result = inEngine(same -> same.execute(call.statement(), call.parameters()));
        result.notices().forEach(this::warn);
        // What a change returns is its keys, if those are asked for.
        if (call.statement().givesKeys()
                && result.count().isPresent()
                && result.rows().isPresent()) {
            keys.take(new StreamedRows(result.rows().get(), this));
            return Result.changed(result.count().getAsLong());
        }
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
        return translating(() -> request.fetch(rows, reader));
    }

    private <T> T inEngine(Function<Session, T> call) throws SQLException {
        return translating(() -> request.call(call));
    }

    private <T> T translating(Supplier<T> call) throws SQLException {
        try {
            return call.get();
        } catch (RuntimeException e) {
            throw request.hasTimedOut() && e instanceof GrowlerException known && known.state() == SqlState.CANCELLED
                    ? new SQLTimeoutException(known.getMessage(), known.state().code(), known)
                    : SqlExceptions.translate(e);
        }
    }

    void cancel() {
        request.cancel();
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
