package dev.growler.jdbc;

import dev.growler.common.SqlState;
import dev.growler.executor.Prepared.Yields;
import dev.growler.executor.result.Rows;
import dev.growler.executor.statement.Result;
import dev.growler.jdbc.Execution.Call;
import dev.growler.jdbc.unsupported.Unsupported;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Runs texts of one or more statements, and steps through their results. */
public sealed class GrowlerStatement extends StatementSettings implements Statement, SelfWrapper
        permits GrowlerPreparedStatement {
    private static final long NO_COUNT = -1;

    private final GrowlerConnection connection;
    private final List<List<Call>> batch = new ArrayList<>();
    private final List<GrowlerResultSet> openResultSets = new CopyOnWriteArrayList<>();

    private volatile Execution execution;
    private volatile boolean closed;
    private @Nullable GrowlerResultSet resultSet;
    private long updateCount = NO_COUNT;

    GrowlerStatement(GrowlerConnection connection) {
        this.connection = connection;
        this.execution = connection.newExecution(0);
    }

    /** The statements of a text that was passed to one of the execute methods. */
    List<Call> calls(String sql, KeyRequest keys) throws SQLException {
        checkOpen();
        return keys.applyTo(connection.prepare(sql, processesEscapes())).stream()
                .map(statement -> new Call(statement, List.of()))
                .toList();
    }

    private List<Call> calls(String sql) throws SQLException {
        return calls(sql, KeyRequest.NONE);
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        return run(calls(sql));
    }

    @Override
    public ResultSet executeQuery(String sql) throws SQLException {
        return query(calls(sql));
    }

    @Override
    public int executeUpdate(String sql) throws SQLException {
        return narrow(executeLargeUpdate(sql));
    }

    @Override
    public long executeLargeUpdate(String sql) throws SQLException {
        return update(calls(sql));
    }

    @Override
    public boolean execute(String sql, int keys) throws SQLException {
        return run(calls(sql, KeyRequest.of(keys)));
    }

    @Override
    public boolean execute(String sql, int[] keys) throws SQLException {
        return run(calls(sql, KeyRequest.of(keys)));
    }

    @Override
    public boolean execute(String sql, String[] keys) throws SQLException {
        return run(calls(sql, KeyRequest.of(keys)));
    }

    @Override
    public int executeUpdate(String sql, int keys) throws SQLException {
        return narrow(executeLargeUpdate(sql, keys));
    }

    @Override
    public int executeUpdate(String sql, int[] keys) throws SQLException {
        return narrow(executeLargeUpdate(sql, keys));
    }

    @Override
    public int executeUpdate(String sql, String[] keys) throws SQLException {
        return narrow(executeLargeUpdate(sql, keys));
    }

    @Override
    public long executeLargeUpdate(String sql, int keys) throws SQLException {
        return update(calls(sql, KeyRequest.of(keys)));
    }

    @Override
    public long executeLargeUpdate(String sql, int[] keys) throws SQLException {
        return update(calls(sql, KeyRequest.of(keys)));
    }

    @Override
    public long executeLargeUpdate(String sql, String[] keys) throws SQLException {
        return update(calls(sql, KeyRequest.of(keys)));
    }

    @Override
    public void setCursorName(String name) throws SQLException {
        throw Unsupported.feature("Statement.setCursorName");
    }

    final boolean run(List<Call> calls) throws SQLException {
        restart();
        try {
            execution.run(calls);
        } catch (SQLException e) {
            execution.discardResults();
            throw e;
        }
        return advance();
    }

    /** Gives the last statement's rows, so that a SET or a CREATE may lead up to the query. */
    final ResultSet query(List<Call> calls) throws SQLException {
        if (calls.isEmpty() || calls.get(calls.size() - 1).statement().yields() == Yields.NO_ROWS) {
            throw SqlExceptions.of(
                    SqlState.WRONG_RESULT_KIND, "The statement gives no rows: use execute or executeUpdate");
        }
        run(calls);
        while (execution.hasResults()) {
            getMoreResults();
        }
        if (resultSet == null) {
            throw SqlExceptions.of(
                    SqlState.WRONG_RESULT_KIND, "The statement ran, but gave no rows: use execute or executeUpdate");
        }
        return resultSet;
    }

    final long update(List<Call> calls) throws SQLException {
        refuseQueries(calls);
        restart();
        updateCount = execution.count(calls);
        return updateCount;
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        enqueue(calls(sql));
    }

    final void enqueue(List<Call> calls) {
        batch.add(calls);
    }

    @Override
    public void clearBatch() throws SQLException {
        checkOpen();
        batch.clear();
    }

    @Override
    public int[] executeBatch() throws SQLException {
        return Arrays.stream(executeLargeBatch())
                .mapToInt(GrowlerStatement::narrow)
                .toArray();
    }

    /** Stops at the first failure. The entries before it stand, and the exception has their counts. */
    @Override
    public long[] executeLargeBatch() throws SQLException {
        restart();
        var counts = new long[batch.size()];
        int done = 0;
        try {
            Optional<long[]> together = runTogether(execution, batch);
            if (together.isPresent()) {
                return together.get();
            }
            for (List<Call> calls : batch) {
                refuseQueries(calls);
                counts[done] = execution.count(calls);
                done++;
            }
            return counts;
        } catch (SQLException e) {
            var failure = new BatchUpdateException(
                    e.getMessage(), e.getSQLState(), 0, Arrays.copyOf(counts, done), e.getCause());
            failure.setNextException(e);
            throw failure;
        } finally {
            batch.clear();
        }
    }

    /** Gives the counts if it has run the whole batch as one change. */
    Optional<long[]> runTogether(Execution running, List<List<Call>> entries) throws SQLException {
        return Optional.empty();
    }

    /** For a question to the engine that leaves the statement's results as they are. */
    final Execution aside() throws SQLException {
        return connection.newExecution(getQueryTimeout());
    }

    @Override
    public @Nullable ResultSet getResultSet() throws SQLException {
        checkOpen();
        return resultSet;
    }

    @Override
    public int getUpdateCount() throws SQLException {
        return narrow(getLargeUpdateCount());
    }

    @Override
    public long getLargeUpdateCount() throws SQLException {
        checkOpen();
        return updateCount;
    }

    @Override
    public boolean getMoreResults() throws SQLException {
        return getMoreResults(CLOSE_CURRENT_RESULT);
    }

    @Override
    public boolean getMoreResults(int current) throws SQLException {
        checkOpen();
        switch (current) {
            case CLOSE_CURRENT_RESULT -> {
                if (resultSet != null) {
                    release(resultSet);
                }
            }
            case CLOSE_ALL_RESULTS -> releaseAll();
            case KEEP_CURRENT_RESULT -> {}
            default ->
                throw SqlExceptions.of(SqlState.INVALID_ARGUMENT, "Unknown argument of getMoreResults: " + current);
        }
        return advance();
    }

    private boolean advance() throws SQLException {
        Result result = execution.nextResult();
        resultSet = null;
        updateCount = NO_COUNT;
        if (result != null && result.rows().isPresent()) {
            Rows rows = result.rows().get();
            long most = getLargeMaxRows() == 0 ? Long.MAX_VALUE : getLargeMaxRows();
            rows.needAtMost(most);
            resultSet = new GrowlerResultSet(this, new StreamedRows(rows, execution), most);
            openResultSets.add(resultSet);
        } else if (result != null) {
            updateCount = result.count().orElse(0);
        }
        return resultSet != null;
    }

    private void restart() throws SQLException {
        discardResults();
        execution = connection.newExecution(getQueryTimeout());
        // A close in another thread may just have cancelled the execution before this one.
        checkOpen();
    }

    private void discardResults() throws SQLException {
        resultSet = null;
        updateCount = NO_COUNT;
        releaseAll();
        execution.discardResults();
    }

    private void releaseAll() throws SQLException {
        for (GrowlerResultSet open : openResultSets) {
            release(open);
        }
    }

    private void release(GrowlerResultSet open) throws SQLException {
        openResultSets.remove(open);
        open.release();
    }

    /** Only a result set that its user closes counts towards {@link #closeOnCompletion}. */
    final void closeResultSet(GrowlerResultSet open) throws SQLException {
        release(open);
        if (isCloseOnCompletion() && openResultSets.isEmpty() && !execution.hasResults()) {
            close();
        }
    }

    @Override
    public void cancel() throws SQLException {
        checkOpen();
        execution.cancel();
    }

    @Override
    public @Nullable SQLWarning getWarnings() throws SQLException {
        checkOpen();
        return execution.warnings();
    }

    @Override
    public void clearWarnings() throws SQLException {
        checkOpen();
        execution.clearWarnings();
    }

    @Override
    public Connection getConnection() throws SQLException {
        checkOpen();
        return connection;
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    /** Stops its work, which another thread may be waiting for, and refuses more. */
    final void stop() {
        closed = true;
        execution.cancel();
    }

    @Override
    public void close() throws SQLException {
        stop();
        connection.forget(this);
        discardResults();
    }

    private static void refuseQueries(List<Call> calls) throws SQLException {
        if (calls.stream().anyMatch(call -> call.statement().yields() == Yields.ROWS)) {
            throw SqlExceptions.of(SqlState.WRONG_RESULT_KIND, "The statement gives rows: use execute or executeQuery");
        }
    }

    @Override
    public ResultSet getGeneratedKeys() throws SQLException {
        checkOpen();
        return new GrowlerResultSet(execution.keys());
    }

    /** The change is committed by now, so a count that does not fit must not look like a failure. */
    static int narrow(long count) {
        return (int) Math.min(count, Integer.MAX_VALUE);
    }
}
