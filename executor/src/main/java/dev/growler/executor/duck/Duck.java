package dev.growler.executor.duck;

import dev.growler.catalog.cache.Caches;
import dev.growler.common.Cancellation;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Scope;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/**
 * A private in-memory DuckDB instance. Connections cannot share one: they would see each other's views, and many
 * settings are global.
 */
public final class Duck implements AutoCloseable {
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public interface StatementReader<T> {
        T read(PreparedStatement bound) throws SQLException;
    }

    public interface RowVisitor {
        void visit(ResultSet row) throws SQLException;
    }

    private interface Call<T> {
        T make() throws SQLException;
    }

    private static final long INTERRUPT_MILLIS = 20;

    private final ScratchFolder scratch = ScratchFolder.inTemporaryFolder();
    private final DuckDBConnection connection;
    /** For other threads, as a running statement blocks the connection. */
    private final Connection control;

    private final DuckErrors errors = new DuckErrors(this);
    private final Cancellation cancellation;
    private final Caches caches;

    /** Whether a call is in DuckDB, and its outcome is still wanted. */
    private final AtomicBoolean awaited = new AtomicBoolean();

    private final AtomicReference<@Nullable Statement> interrupted = new AtomicReference<>();
    private volatile @Nullable Statement running;

    private Optional<List<Path>> allowed = Optional.empty();
    private Runnable beforeUse = () -> {};
    private boolean streaming;
    private boolean shielded;

    public Duck(Cancellation cancellation, Caches caches) {
        this.caches = caches;
        this.cancellation = cancellation;
        var settings = new Properties();
        settings.put("autoinstall_known_extensions", "false");
        settings.put("autoload_known_extensions", "false");
        settings.put(IoThreads.SETTING, "0");
        settings.put("disabled_optimizers", DuckState.FAULTY_OPTIMIZERS);
        settings.put("errors_as_json", "true");
        settings.put("temp_directory", scratch().resolve("spill").toString());
        try {

            connection = DuckDBConnection.newConnection("jdbc:duckdb:", false, null, settings);
            control = connection.duplicate();
        } catch (SQLException e) {
            scratch.close();
            throw new GrowlerException(SqlState.CANNOT_CONNECT, "Cannot start DuckDB: " + e.getMessage(), e);
        }
        Sql catalog = Sql.name(Scope.CATALOG);
        run(Sql.of(
                "ATTACH ':memory:' AS ?; USE ?; DETACH memory; SET TimeZone = 'UTC'; SET Calendar = 'gregorian'",
                catalog,
                catalog));
    }

    /** A folder for this instance's temporary files, which only this user can read. */
    public Path scratch() {
        return scratch.path();
    }

    /** Has the step run before each use of the connection, other than to {@linkplain #finish tidy up}. */
    void beforeEachUse(Runnable step) {
        beforeUse = step;
    }

    public DuckDBConnection connection() {
        beforeUse.run();
        return connection;
    }

    public DuckErrors errors() {
        return errors;
    }

    public void run(Sql sql) {
        forEach(sql, row -> {});
    }

    /** All the rows of a statement, which may have none. */
    public <T> List<T> query(Sql sql, RowReader<T> reader) {
        var rows = new ArrayList<T>();
        forEach(sql, row -> rows.add(reader.read(row)));
        return rows;
    }

    public void forEach(Sql sql, RowVisitor visitor) {
        try (Statement statement = start(sql, false);
                ResultSet results = statement.getResultSet()) {
            while (results != null && results.next()) {
                visitor.visit(results);
            }
        } catch (SQLException e) {
            throw errors.explain(e, sql);
        }
    }

    /** As {@link #query}, but beside whatever the connection is doing. */
    public <T> List<T> queryApart(Sql sql, RowReader<T> reader) {
        try (Connection apart = connection.duplicate();
                Statement statement = apart.createStatement();
                ResultSet results = statement.executeQuery(sql.text())) {
            var rows = new ArrayList<T>();
            while (results.next()) {
                rows.add(reader.read(results));
            }
            return rows;
        } catch (SQLException e) {
            throw errors.explain(e, sql);
        }
    }

    /** Runs statements beside whatever the connection is doing. Its next transaction sees what they have made. */
    public void runApart(Sql sql) {
        try (Connection apart = connection.duplicate();
                Statement statement = apart.createStatement()) {
            statement.execute(sql.text());
        } catch (SQLException e) {
            throw errors.explain(e, sql);
        }
    }

    /** The first item whose query fails. It is run apart from the transaction, which an error may have spoilt. */
    public <T> Optional<T> firstFailing(List<T> items, Function<T, Sql> query) {
        for (T item : items) {
            try (Connection apart = connection.duplicate();
                    Statement statement = apart.createStatement()) {
                statement.execute(query.apply(item).text());
            } catch (SQLException e) {
                return Optional.of(item);
            }
        }
        return Optional.empty();
    }

    /** A query's columns. */
    public List<Analyzer.Column> describe(Sql query) {
        return query(Sql.of("DESCRIBE (?)", query), row -> new Analyzer.Column(row.getString(1), row.getString(2)));
    }

    /** The first value of a query that has one. */
    public String value(Sql sql) {
        return query(sql, row -> row.getString(1)).get(0);
    }

    /** Binds a statement without running it. */
    public <T> T prepare(Sql sql, StatementReader<T> reader) {
        try {
            return watch(() -> {
                try (PreparedStatement statement = connection().prepareStatement(sql.text())) {
                    return reader.read(statement);
                }
            });
        } catch (SQLException e) {
            throw errors.explain(e, sql);
        }
    }

    /** Runs a statement as far as its first rows. The caller closes it before the next. */
    public Statement start(Sql sql, boolean stream) throws SQLException {
        Statement statement = connection().createStatement();
        try {
            if (stream != streaming) {
                statement.execute(
                        Sql.of("SET jdbc_stream_results = ?", Sql.bool(stream)).text());
                streaming = stream;
            }
            running = shielded ? null : statement;
            watch(() -> statement.execute(sql.text()));
            return statement;
        } catch (SQLException | RuntimeException e) {
            statement.close();
            checkCancelled();
            throw e;
        } finally {
            running = null;
        }
    }

    /** Makes a call that another thread may {@link #abandon}. */
    private <T> T watch(Call<T> call) throws SQLException {
        checkCancelled();
        awaited.set(!shielded);
        try {
            return call.make();
        } finally {
            if (!awaited.getAndSet(false)) {
                checkCancelled();
            }
        }
    }

    /** If a cancelled call is still in DuckDB, has it fail whatever comes of it, and says so. Any thread may call it. */
    boolean abandon() {
        return cancellation.isRaised() && awaited.getAndSet(false);
    }

    /** Runs a statement that tidies up, and so must not be cancelled. */
    public void finish(Sql sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql.text());
        } catch (SQLException e) {
            throw errors.explain(e, sql);
        }
    }

    /**
     * Sets or resets a setting of the whole instance, and tells whether DuckDB took that. Any thread may call it.
     */
    boolean configure(String setting, Optional<String> value) {
        return tryBeside(value.map(text -> Sql.of("SET GLOBAL ? = ?", Sql.name(setting), Sql.string(text)))
                .orElse(Sql.of("RESET GLOBAL ?", Sql.name(setting))));
    }

    /**
     * Runs a brief statement beside whatever runs, and tells whether it succeeded. Any thread may call it. They take turns,
     * because a statement fails if another starts on its connection.
     */
    public synchronized boolean tryBeside(Sql sql) {
        try (Statement statement = control.createStatement()) {
            statement.execute(sql.text());
            return true;
        } catch (SQLException e) {
            return false;
        }
    }

    /** From now on DuckDB opens no file outside these folders and {@link #scratch}. */
    public void confine(Collection<Path> folders) {
        List<Path> all = Stream.concat(folders.stream(), Stream.of(scratch())).toList();
        run(Sql.of(
                "SET allowed_directories = [?]; SET enable_external_access = false",
                Sql.list(all, folder -> Sql.string(folder.toString()))));
        allowed = Optional.of(all);
    }

    boolean mayOpen(Path file) {
        return allowed.map(folders -> folders.stream().anyMatch(file.normalize()::startsWith))
                .orElse(true);
    }

    public void trackProgress() {
        finish(Sql.of(
                "SET enable_progress_bar_print = false; SET enable_progress_bar = true; SET progress_bar_time = 0"));
    }

    /** How much of the running query is done, from 0 to 1, if DuckDB can tell. Any thread may ask. */
    public OptionalDouble progress() {
        try {
            double percent = running instanceof DuckDBPreparedStatement query
                    ? query.getQueryProgress().getPercentage()
                    : -1;
            return percent > 0 ? OptionalDouble.of(Math.min(1, percent / 100)) : OptionalDouble.empty();
        } catch (SQLException e) {
            // It has just ended.
            return OptionalDouble.empty();
        }
    }

    /** Does brief work that no cancel may stop. */
    public <T> T uncancellable(Supplier<T> work) {
        shielded = true;
        try {
            return work.get();
        } finally {
            shielded = false;
        }
    }

    /** Stops the running statement, and every later one until {@link #resume}. Any thread may call it, and never waits. */
    public void cancel() {
        cancellation.raise();
        Statement statement = running;
        if (statement != null && !statement.equals(interrupted.getAndSet(statement))) {
            var thread = new Thread(() -> interrupt(statement), "growler-cancel");
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** DuckDB's driver blocks a cancel while a statement is being planned, and misses one that comes before. */
    private void interrupt(Statement statement) {
        try {
            while (statement.equals(running)) {
                statement.cancel();
                Thread.sleep(INTERRUPT_MILLIS);
            }
        } catch (SQLException | InterruptedException e) {
            // It has just ended, and the flag stops the next one.
        }
    }

    public void resume() {
        cancellation.clear();
    }

    public void checkCancelled() {
        if (!shielded) {
            cancellation.check();
        }
    }

    @Override
    public void close() {
        try (connection) {
            control.close();
        } catch (SQLException e) {
            throw errors.explain(e, Sql.EMPTY);
        } finally {
            scratch.close();
        }
    }

    /** What its engine remembers about the files that it has read. */
    public Caches caches() {
        return caches;
    }
}
