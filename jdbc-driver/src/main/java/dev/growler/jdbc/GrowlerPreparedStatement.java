package dev.growler.jdbc;

import dev.growler.common.SqlState;
import dev.growler.executor.Prepared;
import dev.growler.executor.result.DataType;
import dev.growler.jdbc.Execution.Call;
import dev.growler.jdbc.unsupported.UnsupportedPreparedStatement;
import dev.growler.jdbc.value.Parameters;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Calendar;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A text that is split once and run with different values. Parameters are numbered on through its statements. */
public final class GrowlerPreparedStatement extends GrowlerStatement
        implements TypedSetters, StreamSetters, UnsupportedPreparedStatement {
    private final List<Prepared> statements;
    private final @Nullable Object[] values;
    private final BitSet bound = new BitSet();
    private @Nullable GrowlerParameterMetaData parameterMetaData;

    GrowlerPreparedStatement(GrowlerConnection connection, List<Prepared> statements) {
        super(connection);
        this.statements = statements;
        this.values = new Object
                [statements.stream().mapToInt(Prepared::parameterCount).sum()];
    }

    @Override
    public void setObject(int position, @Nullable Object value) throws SQLException {
        bind(position, () -> Parameters.of(value));
    }

    @Override
    public void setObject(int position, @Nullable Object value, int sqlType) throws SQLException {
        bind(position, () -> Parameters.of(value, sqlType));
    }

    @Override
    public void setDate(int position, @Nullable Date value, @Nullable Calendar calendar) throws SQLException {
        bind(position, () -> value == null ? null : Parameters.ofTime(value, calendar));
    }

    @Override
    public void setTime(int position, @Nullable Time value, @Nullable Calendar calendar) throws SQLException {
        bind(position, () -> value == null ? null : Parameters.ofTime(value, calendar));
    }

    @Override
    public void setTimestamp(int position, @Nullable Timestamp value, @Nullable Calendar calendar) throws SQLException {
        bind(position, () -> value == null ? null : Parameters.ofTime(value, calendar));
    }

    private void bind(int position, Supplier<@Nullable Object> value) throws SQLException {
        checkOpen();
        int index = SqlExceptions.checkPosition("parameter", position, values.length);
        // A value that is refused must not leave the one before it in force.
        bound.clear(index);
        values[index] = SqlExceptions.<@Nullable Object>translating(value);
        bound.set(index);
    }

    @Override
    public void clearParameters() throws SQLException {
        checkOpen();
        Arrays.fill(values, null);
        bound.clear();
    }

    @Override
    public boolean execute() throws SQLException {
        return run(boundCalls());
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        return query(boundCalls());
    }

    @Override
    public int executeUpdate() throws SQLException {
        return narrow(executeLargeUpdate());
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        return update(boundCalls());
    }

    @Override
    public void addBatch() throws SQLException {
        enqueue(boundCalls());
    }

    @Override
    Optional<long[]> runTogether(Execution running, List<List<Call>> entries) throws SQLException {
        return running.runTogether(entries);
    }

    /** Before it has run, these are the columns of its last statement, with NULL for each parameter that has no value. */
    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        ResultSet current = getResultSet();
        if (current != null && !current.isClosed()) {
            return current.getMetaData();
        }
        return statements.isEmpty()
                ? null
                : aside().columns(calls().get(statements.size() - 1))
                        .map(GrowlerResultSetMetaData::new)
                        .orElse(null);
    }

    /** Frameworks ask at every NULL that they bind, so the answer is kept. */
    @Override
    public java.sql.ParameterMetaData getParameterMetaData() throws SQLException {
        checkOpen();
        if (parameterMetaData == null) {
            var types = new ArrayList<Optional<DataType>>();
            for (Prepared statement : statements) {
                types.addAll(aside().parameterTypes(statement));
            }
            parameterMetaData = new GrowlerParameterMetaData(types);
        }
        return parameterMetaData;
    }

    private List<Call> boundCalls() throws SQLException {
        checkOpen();
        int unbound = bound.nextClearBit(0);
        if (unbound < values.length) {
            throw SqlExceptions.of(SqlState.WRONG_PARAMETERS, "Parameter %d has no value".formatted(unbound + 1));
        }
        return calls();
    }

    private List<Call> calls() {
        var calls = new ArrayList<Call>(statements.size());
        int first = 0;
        for (Prepared statement : statements) {
            int end = first + statement.parameterCount();
            calls.add(new Call(statement, Arrays.asList(Arrays.copyOfRange(values, first, end))));
            first = end;
        }
        return calls;
    }

    @Override
    List<Call> calls(String sql, KeyRequest keys) throws SQLException {
        throw SqlExceptions.of(
                SqlState.INVALID_ARGUMENT, "A PreparedStatement runs only its own text: use createStatement");
    }
}
