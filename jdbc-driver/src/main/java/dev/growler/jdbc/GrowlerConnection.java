package dev.growler.jdbc;

import dev.growler.common.Directory;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.common.WarehouseFiles;
import dev.growler.executor.Prepared;
import dev.growler.executor.Session;
import dev.growler.executor.session.Transactions;
import dev.growler.jdbc.escape.Escapes;
import dev.growler.jdbc.unsupported.Unsupported;
import dev.growler.jdbc.unsupported.UnsupportedConnection;
import dev.growler.jdbc.value.GrowlerArray;
import java.sql.Array;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One session of the engine. */
public final class GrowlerConnection implements UnsupportedConnection, SelfWrapper {
    /** Numbers the savepoints of all connections, so that none takes another's for its own. */
    private static final AtomicInteger SAVEPOINTS = new AtomicInteger();

    private final Session session;
    private final Address address;
    private final Set<GrowlerStatement> statements = new HashSet<>();
    private volatile boolean closed;
    private volatile @Nullable SQLWarning warnings;
    private volatile int networkTimeout;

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
        return prepareWithKeys(sql, KeyRequest.NONE);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
        return prepareWithKeys(sql, KeyRequest.of(generatedKeys));
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException {
        return prepareWithKeys(sql, KeyRequest.of(keyColumns));
    }

    @Override
    public PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException {
        return prepareWithKeys(sql, KeyRequest.of(keyColumns));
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

    private PreparedStatement prepareWithKeys(String sql, KeyRequest keys) throws SQLException {
        return remember(new GrowlerPreparedStatement(this, keys.applyTo(prepare(sql, true))));
    }

    private void checkCursor(int type, int concurrency, int holdability) throws SQLException {
        if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
            warnings = new SQLWarning("Result sets are forward-only and read-only, whatever is asked for", "01S02");
        }
        setHoldability(holdability);
    }

    List<Prepared> prepare(@Nullable String sql, boolean escapes) throws SQLException {
        checkOpen();
        if (sql == null) {
            throw SqlExceptions.of(SqlState.INVALID_ARGUMENT, "The SQL text is null");
        }
        return SqlExceptions.translating(() -> session.prepare(escapes ? Escapes.translate(sql) : sql));
    }

    <T> T withSession(Function<Session, T> question) throws SQLException {
        checkOpen();
        return SqlExceptions.translating(() -> question.apply(session));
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
        return SqlExceptions.translating(() -> Escapes.translate(sql));
    }

    @Override
    public Array createArrayOf(String typeName, Object[] elements) throws SQLException {
        checkOpen();
        return SqlExceptions.translating(() -> GrowlerArray.of(typeName, elements));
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

    @Override
    public void rollback(Savepoint savepoint) throws SQLException {
        String label = GrowlerSavepoint.labelOf(savepoint);
        control(transactions -> transactions.rollbackToSavepoint(label));
    }

    @Override
    public Savepoint setSavepoint() throws SQLException {
        return savepoint(Optional.empty());
    }

    @Override
    public Savepoint setSavepoint(String name) throws SQLException {
        return savepoint(Optional.ofNullable(name));
    }

    private Savepoint savepoint(Optional<String> name) throws SQLException {
        checkTransaction("set a savepoint");
        var savepoint = new GrowlerSavepoint(SAVEPOINTS.incrementAndGet(), name);
        control(transactions -> transactions.setSavepoint(savepoint.label()));
        return savepoint;
    }

    @Override
    public void releaseSavepoint(Savepoint savepoint) throws SQLException {
        String label = GrowlerSavepoint.labelOf(savepoint);
        control(transactions -> transactions.releaseSavepoint(label));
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
        return SqlExceptions.translating(session::trackProgress);
    }

    /** The listener hears, on its thread, what a statement that runs until it is stopped has to say meanwhile. */
    public void listen(Consumer<String> listener) throws SQLException {
        checkOpen();
        session.listen(listener);
    }

    /** The branch that reads and writes use, unless that is main. */
    public Optional<String> branch() throws SQLException {
        checkOpen();
        return session.branch();
    }

    /** Tries the catalog and its storage, and reports line by line until something fails. */
    public void check(Consumer<String> report) throws SQLException {
        withSession(open -> {
            open.check(report);
            return open;
        });
    }

    /** For a script that goes on after a failure: its open transaction cannot commit, and it publishes nothing more. */
    public void noteFailure() throws SQLException {
        control(Transactions::noteFailure);
    }

    /** The places that a client's own files must stay out of. */
    public WarehouseFiles warehouseFiles() throws SQLException {
        return withSession(open -> open.inspect(Directory::files));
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
            throw SqlExceptions.of(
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
            throw SqlExceptions.translate(e);
        }
    }

    @Override
    public int getHoldability() throws SQLException {
        checkOpen();
        return ResultSet.HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public void setHoldability(int holdability) throws SQLException {
        checkOpen();
        if (holdability != getHoldability()) {
            warnings = new SQLWarning("Result sets stay open over a commit, whatever is asked for", "01S02");
        }
    }

    @Override
    public String getCatalog() throws SQLException {
        checkOpen();
        return SqlExceptions.translating(session::catalog);
    }

    @Override
    public void setCatalog(@Nullable String catalog) throws SQLException {
        if (catalog != null && !catalog.isEmpty() && !Names.match(catalog, getCatalog())) {
            use(List.of(catalog));
        }
    }

    @Override
    public String getSchema() throws SQLException {
        checkOpen();
        return SqlExceptions.translating(session::schema);
    }

    @Override
    public void setSchema(@Nullable String schema) throws SQLException {
        if (schema != null && !schema.isEmpty() && !schema.equals(getSchema())) {
            use(List.of(getCatalog(), schema));
        }
    }

    private void use(List<String> name) throws SQLException {
        try (Statement statement = createStatement()) {
            statement.execute(SqlExceptions.translating(
                    () -> Sql.of("USE ?", Sql.name(name)).text()));
        }
    }

    @Override
    public Map<String, Class<?>> getTypeMap() throws SQLException {
        checkOpen();
        return new HashMap<>();
    }

    /** Pools set it as a matter of course. Only a statement's own time-out stops it. */
    @Override
    public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
        checkOpen();
        SqlExceptions.checkNotNegative("time-out", milliseconds);
        networkTimeout = milliseconds;
    }

    @Override
    public int getNetworkTimeout() throws SQLException {
        checkOpen();
        return networkTimeout;
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        checkOpen();
        return new GrowlerDatabaseMetaData(this, address);
    }

    @Override
    public @Nullable SQLWarning getWarnings() throws SQLException {
        checkOpen();
        return warnings;
    }

    @Override
    public void clearWarnings() throws SQLException {
        checkOpen();
        warnings = null;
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
        SqlExceptions.checkNotNegative("time-out", timeoutSeconds);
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
                throw SqlExceptions.translate(e);
            }
        }
    }

    private void checkOpen() throws SQLException {
        if (closed) {
            throw SqlExceptions.of(SqlState.CONNECTION_CLOSED, "The connection is closed");
        }
    }
}
