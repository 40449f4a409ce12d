package dev.growler.jdbc;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.result.Column;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.TypeKind;
import dev.growler.jdbc.metadata.RowCursor;
import dev.growler.jdbc.unsupported.UnsupportedResultSet;
import dev.growler.jdbc.value.Conversions;
import dev.growler.jdbc.value.JdbcType;
import dev.growler.jdbc.value.NestedValues;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A forward-only, read-only view of rows as they stream from the engine. */
public final class GrowlerResultSet implements TypedGetters, LabelGetters, UnsupportedResultSet, SelfWrapper {
    private final @Nullable GrowlerStatement statement;
    private final RowCursor rows;
    private final List<Column> columns;

    /** The class that JDBC asks of each column, where the engine's values have another. */
    private final @Nullable Class<?>[] standardClasses;

    private final long maxRows;
    private final Map<String, Integer> positions = new HashMap<>();

    private long rowsRead;
    private boolean onRow;
    private boolean ended;
    private boolean wasNull;
    private volatile boolean closed;

    GrowlerResultSet(@Nullable GrowlerStatement statement, RowCursor rows, long maxRows) {
        this.statement = statement;
        this.rows = rows;
        this.columns = rows.columns();
        this.standardClasses = columns.stream()
                .map(column -> column.type().kind())
                .map(kind -> JdbcType.objectClass(kind) == kind.valueClass() ? null : JdbcType.objectClass(kind))
                .toArray(Class<?>[]::new);
        this.maxRows = maxRows;
    }

    /** One of metadata, which belongs to no statement. */
    GrowlerResultSet(RowCursor rows) {
        this(null, rows, Long.MAX_VALUE);
    }

    @Override
    public boolean next() throws SQLException {
        checkOpen();
        onRow = false;
        if (ended) {
            return false;
        }
        try {
            onRow = rowsRead < maxRows && rows.next();
        } finally {
            if (!onRow) {
                rows.release();
            }
        }
        if (onRow) {
            rowsRead++;
        }
        ended = !onRow;
        return onRow;
    }

    @Override
    public @Nullable String getString(int position) throws SQLException {
        int index = index(position);
        try {
            String text = rows.text(index);
            wasNull = text == null;
            return text;
        } catch (RuntimeException e) {
            throw SqlExceptions.translate(e);
        }
    }

    @Override
    public @Nullable Object getObject(int position) throws SQLException {
        int index = index(position);
        Class<?> standard = standardClasses[index];
        if (standard != null) {
            return read(position, standard, null);
        }
        DataType type = columns.get(index).type();
        Object value = value(position);
        if (value == null && type.kind() == TypeKind.VARIANT) {
            // A variant that is JSON's null has no object, but is not SQL's NULL.
            wasNull = getString(position) == null;
        }
        return NestedValues.toJdbc(value, type);
    }

    @Override
    public <T> @Nullable T getObject(int position, Class<T> type) throws SQLException {
        return type == String.class ? type.cast(getString(position)) : read(position, type, null);
    }

    @Override
    public @Nullable Date getDate(int position, @Nullable Calendar calendar) throws SQLException {
        return read(position, Date.class, calendar);
    }

    @Override
    public @Nullable Time getTime(int position, @Nullable Calendar calendar) throws SQLException {
        return read(position, Time.class, calendar);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int position, @Nullable Calendar calendar) throws SQLException {
        return read(position, Timestamp.class, calendar);
    }

    private <T> @Nullable T read(int position, Class<T> type, @Nullable Calendar calendar) throws SQLException {
        Object value = value(position);
        if (value == null || value.getClass() == type) {
            return type.cast(value);
        }
        Column column = columns.get(position - 1);
        try {
            return Conversions.convert(value, column.type(), type, calendar);
        } catch (GrowlerException e) {
            throw SqlExceptions.of(e.state(), "Cannot read column %s: %s".formatted(column.name(), e.getMessage()));
        }
    }

    private @Nullable Object value(int position) throws SQLException {
        int index = index(position);
        try {
            Object value = rows.value(index);
            wasNull = value == null;
            return value;
        } catch (RuntimeException e) {
            throw SqlExceptions.translate(e);
        }
    }

    private int index(int position) throws SQLException {
        checkOpen();
        if (!onRow) {
            String advice = ended ? "the last one has been read" : "call next first";
            throw SqlExceptions.of(SqlState.INVALID_CURSOR_STATE, "There is no current row: " + advice);
        }
        return SqlExceptions.checkPosition("column", position, columns.size());
    }

    @Override
    public boolean wasNull() throws SQLException {
        checkOpen();
        return wasNull;
    }

    @Override
    public int findColumn(String label) throws SQLException {
        checkOpen();
        Integer position = positions.get(label);
        if (position == null) {
            position = search(label);
            positions.put(label, position);
        }
        return position;
    }

    private int search(String label) throws SQLException {
        List<String> names = columns.stream().map(Column::name).toList();
        for (int i = 0; i < names.size(); i++) {
            if (names.get(i).equalsIgnoreCase(label)) {
                return i + 1;
            }
        }
        throw SqlExceptions.of(
                SqlState.UNKNOWN_COLUMN,
                "The result has no column %s: it has %s".formatted(label, String.join(", ", names)));
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        checkOpen();
        return new GrowlerResultSetMetaData(columns);
    }

    @Override
    public int getRow() throws SQLException {
        checkOpen();
        return onRow ? GrowlerStatement.narrow(rowsRead) : 0;
    }

    @Override
    public boolean isFirst() throws SQLException {
        return getRow() == 1;
    }

    @Override
    public boolean isAfterLast() throws SQLException {
        checkOpen();
        return ended && rowsRead > 0;
    }

    @Override
    public @Nullable Statement getStatement() throws SQLException {
        checkOpen();
        return statement;
    }

    @Override
    public int getType() throws SQLException {
        checkOpen();
        return TYPE_FORWARD_ONLY;
    }

    @Override
    public int getConcurrency() throws SQLException {
        checkOpen();
        return CONCUR_READ_ONLY;
    }

    @Override
    public int getHoldability() throws SQLException {
        checkOpen();
        return HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public int getFetchDirection() throws SQLException {
        checkOpen();
        return FETCH_FORWARD;
    }

    @Override
    public void setFetchDirection(int direction) throws SQLException {
        checkOpen();
        StatementSettings.checkDirection(direction);
    }

    @Override
    public int getFetchSize() throws SQLException {
        checkOpen();
        return statement == null ? 0 : statement.getFetchSize();
    }

    @Override
    public void setFetchSize(int rows) throws SQLException {
        checkOpen();
        if (statement != null) {
            statement.setFetchSize(rows);
        }
    }

    @Override
    public @Nullable SQLWarning getWarnings() throws SQLException {
        checkOpen();
        return null;
    }

    @Override
    public void clearWarnings() throws SQLException {
        checkOpen();
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public void close() throws SQLException {
        if (statement == null) {
            release();
        } else if (!closed) {
            statement.closeResultSet(this);
        }
    }

    void release() throws SQLException {
        closed = true;
        rows.release();
    }

    private void checkOpen() throws SQLException {
        if (closed) {
            throw SqlExceptions.of(SqlState.OBJECT_CLOSED, "The result set is closed");
        }
    }
}
