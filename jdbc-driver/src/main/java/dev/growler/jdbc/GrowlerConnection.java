package dev.growler.jdbc;

import dev.growler.common.SqlState;
import dev.growler.executor.Prepared;
import dev.growler.executor.Session;
import dev.growler.executor.Transactions;
import dev.growler.jdbc.unsupported.Unsupported;
import dev.growler.jdbc.unsupported.UnsupportedConnection;
import dev.growler.jdbc.value.GrowlerArray;
import java.sql.Array;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One session of the engine. */
public final class GrowlerConnection implements UnsupportedConnection, SelfWrapper {
    private final Session session;
    private final Address address;
    private final Set<GrowlerStatement> statements = new HashSet<>();
    private volatile boolean closed;

    GrowlerConnection(Session session, Address address) {
        this.session = session;
        this.address = address;
    }

    @Override
    public Statement createStatement() throws SQLException {
        return remember(new GrowlerStatement(this));
    }

    @Override
    public Statement createStatement(int type, int concurrency) throws SQLException {
        return createStatement(type, concurrency, getHoldability());
    }

    @Override
    public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
        checkCursor(type, concurrency, holdability);
        return createStatement();
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        return remember(new GrowlerPreparedStatement(this, prepare(sql, true)));
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
        GrowlerStatement.refuseGeneratedKeys(generatedKeys);
        return prepareStatement(sql);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency) throws SQLException {
        return prepareStatement(sql, type, concurrency, getHoldability());
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        checkCursor(type, concurrency, holdability);
        return prepareStatement(sql);
    }

    private void checkCursor(int type, int concurrency, int holdability) throws SQLException {
        if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
            throw Unsupported.feature("A result set other than TYPE_FORWARD_ONLY and CONCUR_READ_ONLY");
        }
        setHoldability(holdability);
    }

    List<Prepared> prepare(@Nullable String sql, boolean escapes) throws SQLException {
        checkOpen();
        if (sql == null) {
            throw Errors.of(SqlState.INVALID_ARGUMENT, "The SQL text is null");
        }
        return Errors.translating(() -> session.prepare(sql));
    }

    Execution newExecution(int timeoutSeconds) {
        return new Execution(session, timeoutSeconds);
    }

    private synchronized <T extends GrowlerStatement> T remember(T statement) throws SQLException {
        checkOpen();
        statements.add(statement);
        return statement;
    }

    synchronized void forget(GrowlerStatement statement) {
        statements.remove(statement);
    }

    @Override
    public String nativeSQL(String sql) throws SQLException {
        checkOpen();
        return sql;
    }

    @Override
    public Array createArrayOf(String typeName, Object[] elements) throws SQLException {
        checkOpen();
        return Errors.translating(() -> GrowlerArray.of(typeName, elements));
    }

    @Override
    public boolean getAutoCommit() throws SQLException {
        return !ask(Transactions::isManual);
    }

    @Override
    public void setAutoCommit(boolean autoCommit) throws SQLException {
        control(transactions -> transactions.setManual(!autoCommit));
    }

    @Override
    public void commit() throws SQLException {
        checkTransaction("commit");
        control(Transactions::commit);
    }

    @Override
    public void rollback() throws SQLException {
        checkTransaction("roll back");
        control(Transactions::rollback);
    }

    /** Makes all later statements one transaction, which {@link #commit} commits and their own COMMIT does not. */
    public void encloseScript() throws SQLException {
        control(Transactions::enclose);
    }

    /** Makes all later statements a dry run. There is no way back. */
    public void rehearseScript() throws SQLException {
        control(Transactions::rehearse);
    }

    /** Gives a gauge of the running statement's present step, from 0 to 1, which any thread may read. */
    public Supplier<OptionalDouble> trackProgress() throws SQLException {
        checkOpen();
        return Errors.translating(session::trackProgress);
    }

    /** The branch that reads and writes use, unless that is main. */
    public Optional<String> branch() throws SQLException {
        checkOpen();
        return session.branch();
    }

    /** Whether a BEGIN still waits for its COMMIT or ROLLBACK. */
    public boolean isAfterBegin() throws SQLException {
        return ask(Transactions::isInBlock);
    }

    @Override
    public int getTransactionIsolation() throws SQLException {
        return ask(Transactions::isRepeatable) ? TRANSACTION_REPEATABLE_READ : TRANSACTION_READ_COMMITTED;
    }

    /** JDBC lets a driver give more than is asked for. */
    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        switch (level) {
            case TRANSACTION_NONE,
                    TRANSACTION_READ_UNCOMMITTED,
                    TRANSACTION_READ_COMMITTED,
                    TRANSACTION_REPEATABLE_READ ->
                control(transactions -> transactions.setRepeatable(level == TRANSACTION_REPEATABLE_READ));
            default -> throw Unsupported.feature("An isolation level above TRANSACTION_REPEATABLE_READ");
        }
    }

    @Override
    public boolean isReadOnly() throws SQLException {
        return ask(Transactions::isReadOnly);
    }

    @Override
    public void setReadOnly(boolean readOnly) throws SQLException {
        control(transactions -> transactions.setReadOnly(readOnly));
    }

    private void checkTransaction(String verb) throws SQLException {
        if (ask(Transactions::commitsEachStatement)) {
            throw Errors.of(
                    SqlState.INVALID_TRANSACTION_STATE,
                    "Cannot " + verb + ": every statement commits by itself until setAutoCommit(false)");
        }
    }

    private boolean ask(Predicate<Transactions> question) throws SQLException {
        checkOpen();
        return session.ask(question);
    }

    private void control(Consumer<Transactions> action) throws SQLException {
        checkOpen();
        try {
            session.control(action);
        } catch (RuntimeException e) {
            throw Errors.translate(e);
        }
    }

    @Override
    public int getHoldability() throws SQLException {
        checkOpen();
        return ResultSet.HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public void setHoldability(int holdability) throws SQLException {
        refuseChange("setHoldability", getHoldability(), holdability);
    }

    @Override
    public String getCatalog() throws SQLException {
        checkOpen();
        return Errors.translating(session::catalog);
    }

    @Override
    public void setCatalog(String catalog) throws SQLException {
        refuseChange("setCatalog", getCatalog(), catalog);
    }

    @Override
    public String getSchema() throws SQLException {
        checkOpen();
        return Errors.translating(session::schema);
    }

    @Override
    public void setSchema(String schema) throws SQLException {
        refuseChange("setSchema", getSchema(), schema);
    }

    /** Pools and tools set what is set already, which needs no support. */
    private static void refuseChange(String method, Object current, Object wanted) throws SQLException {
        if (!current.equals(wanted)) {
            throw Unsupported.feature("Connection.%s(%s)".formatted(method, wanted));
        }
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        checkOpen();
        return new GrowlerDatabaseMetaData(this, address);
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
    public @Nullable String getClientInfo(String name) throws SQLException {
        return getClientInfo().getProperty(name);
    }

    @Override
    public Properties getClientInfo() throws SQLException {
        checkOpen();
        return new Properties();
    }

    /** There is no server to tell, and JDBC lets a driver pass over names that it does not know. */
    @Override
    public void setClientInfo(String name, String value) {}

    @Override
    public void setClientInfo(Properties properties) {}

    @Override
    public boolean isValid(int timeoutSeconds) throws SQLException {
        Errors.checkNotNegative("time-out", timeoutSeconds);
        return !closed;
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    /** Closing already stops what is running, so it needs no thread of the caller's. */
    @Override
    public void abort(Executor executor) throws SQLException {
        close();
    }

    @Override
    public void close() throws SQLException {
        List<GrowlerStatement> open;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            open = List.copyOf(statements);
        }
        // All are stopped first, as closing any of them waits for the one that is running.
        open.forEach(GrowlerStatement::stop);
        synchronized (session) {
            try (session) {
                for (GrowlerStatement statement : open) {
                    statement.close();
                }
            } catch (RuntimeException e) {
                throw Errors.translate(e);
            }
        }
    }

    private void checkOpen() throws SQLException {
        if (closed) {
            throw Errors.of(SqlState.CONNECTION_CLOSED, "The connection is closed");
        }
    }
}
