package dev.growler.jdbc;

import dev.growler.common.SqlState;
import dev.growler.jdbc.unsupported.Unsupported;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** What can be set on a statement before it runs. */
abstract class StatementSettings implements Statement {
    private long maxRows;
    private int timeoutSeconds;
    private int fetchSize;
    private boolean escapes = true;
    private boolean poolable;
    private boolean closeOnCompletion;

    final void checkOpen() throws SQLException {
        if (isClosed()) {
            throw SqlExceptions.of(SqlState.OBJECT_CLOSED, "The statement is closed");
        }
    }

    @Override
    public int getMaxRows() throws SQLException {
        return (int) Math.min(getLargeMaxRows(), Integer.MAX_VALUE);
    }

    @Override
    public long getLargeMaxRows() throws SQLException {
        checkOpen();
        return maxRows;
    }

    @Override
    public void setMaxRows(int rows) throws SQLException {
        setLargeMaxRows(rows);
    }

    @Override
    public void setLargeMaxRows(long rows) throws SQLException {
        checkOpen();
        SqlExceptions.checkNotNegative("maximum number of rows", rows);
        maxRows = rows;
    }

    @Override
    public int getQueryTimeout() throws SQLException {
        checkOpen();
        return timeoutSeconds;
    }

    @Override
    public void setQueryTimeout(int seconds) throws SQLException {
        checkOpen();
        SqlExceptions.checkNotNegative("time-out", seconds);
        timeoutSeconds = seconds;
    }

    @Override
    public int getFetchSize() throws SQLException {
        checkOpen();
        return fetchSize;
    }

    /** A hint that changes nothing: rows always stream, in the engine's own chunks. */
    @Override
    public void setFetchSize(int rows) throws SQLException {
        checkOpen();
        SqlExceptions.checkNotNegative("fetch size", rows);
        fetchSize = rows;
    }

    @Override
    public int getFetchDirection() throws SQLException {
        checkOpen();
        return ResultSet.FETCH_FORWARD;
    }

    @Override
    public void setFetchDirection(int direction) throws SQLException {
        checkOpen();
        checkDirection(direction);
    }

    static void checkDirection(int direction) throws SQLException {
        if (direction == ResultSet.FETCH_REVERSE) {
            throw Unsupported.feature("setFetchDirection(FETCH_REVERSE)");
        }
    }

    @Override
    public int getMaxFieldSize() throws SQLException {
        checkOpen();
        return 0;
    }

    @Override
    public void setMaxFieldSize(int bytes) throws SQLException {
        checkOpen();
        if (bytes != 0) {
            throw Unsupported.feature("Statement.setMaxFieldSize with a limit");
        }
    }

    @Override
    public void setEscapeProcessing(boolean enable) throws SQLException {
        checkOpen();
        escapes = enable;
    }

    final boolean processesEscapes() {
        return escapes;
    }

    @Override
    public int getResultSetType() throws SQLException {
        checkOpen();
        return ResultSet.TYPE_FORWARD_ONLY;
    }

    @Override
    public int getResultSetConcurrency() throws SQLException {
        checkOpen();
        return ResultSet.CONCUR_READ_ONLY;
    }

    @Override
    public int getResultSetHoldability() throws SQLException {
        checkOpen();
        return ResultSet.HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public boolean isPoolable() throws SQLException {
        checkOpen();
        return poolable;
    }

    @Override
    public void setPoolable(boolean poolable) throws SQLException {
        checkOpen();
        this.poolable = poolable;
    }

    @Override
    public boolean isCloseOnCompletion() throws SQLException {
        checkOpen();
        return closeOnCompletion;
    }

    @Override
    public void closeOnCompletion() throws SQLException {
        checkOpen();
        closeOnCompletion = true;
    }
}
