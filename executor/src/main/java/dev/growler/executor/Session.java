package dev.growler.executor;

import dev.growler.catalog.CatalogConnection;
import dev.growler.common.Cancellation;
import dev.growler.common.Directory;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.EngineThread;
import dev.growler.executor.duck.ParameterValues;
import dev.growler.executor.handler.Handlers;
import dev.growler.executor.result.Column;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.Rows;
import dev.growler.executor.session.ConnectionOptions;
import dev.growler.executor.session.EngineResources;
import dev.growler.executor.session.Failures;
import dev.growler.executor.session.SessionState;
import dev.growler.executor.session.Transactions;
import dev.growler.executor.statement.AutomaticUpkeep;
import dev.growler.executor.statement.BatchRun;
import dev.growler.executor.statement.Result;
import dev.growler.executor.statement.Signatures;
import dev.growler.executor.statement.StatementContext;
import dev.growler.executor.statement.TimeParameters;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.lexer.Script;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.Scope;
import dev.growler.planner.derived.MaterializedView;
import dev.growler.planner.directory.CatalogDirectory;
import dev.growler.planner.statement.Binding;
import dev.growler.planner.statement.Placeholders;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection. It runs one statement at a time, and every failure is a {@link GrowlerException}. */
public final class Session implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final Duration SLOW = Duration.ofSeconds(10);

    private final CatalogConnection catalogConnection;
    private final SessionState state;
    private final Transactions transactions;
    private final Handlers handlers;
    private final Failures failures;
    private final EngineThread thread;

    /** The statement of each result, whose credentials a failure among the rows must not repeat. */
    private final Map<Rows, Prepared> origins = new WeakHashMap<>();

    private volatile @Nullable Rows open;
    private Optional<Consumer<DueUpkeep>> keeper = Optional.empty();
    private boolean closed;

    private Session(
            EngineResources resources,
            Handlers handlers,
            CatalogConnection catalogConnection,
            ConnectionOptions options,
            Failures failures,
            Cancellation cancellation,
            EngineThread thread) {
        boolean readOnly = options.readOnly();
        this.catalogConnection = catalogConnection;
        this.failures = failures;
        this.thread = thread;
        this.state = new SessionState(resources, options, catalogConnection, failures, cancellation);
        this.transactions = new Transactions(catalogConnection, state, readOnly);
        this.handlers = handlers;
    }

    static Session open(
            EngineResources resources,
            Handlers handlers,
            BiFunction<Map<String, String>, Cancellation, CatalogConnection> catalogConnection,
            Map<String, String> properties,
            Failures failures) {
        var thread = new EngineThread();
        return thread.call(() -> failures.explaining(() -> {
            var options = ConnectionOptions.of(properties);
            var cancellation = new Cancellation();
            CatalogConnection opened = catalogConnection.apply(options.catalog(), cancellation);
            try {
                return new Session(resources, handlers, opened, options, failures, cancellation, thread);
            } catch (RuntimeException e) {
                opened.close();
                throw e;
            }
        }));
    }

    /** Splits a text into its statements. Errors' offsets count from the start of this text. */
    public List<Prepared> prepare(String sql) {
        return prepare(new Span(sql, 0));
    }

    /** Likewise for a part of a longer text. */
    public static List<Prepared> prepare(Span sql) {
        return Script.split(sql).stream()
                .map(text -> new Prepared(
                        text,
                        new Tokens(text).are(0, "PREPARE") ? 0 : new Placeholders(text).count(),
                        yields(text),
                        Optional.empty()))
                .toList();
    }

    /**
     * Runs a statement. A parameter is null, a Boolean, a boxed number, BigInteger, BigDecimal, String, byte[], UUID,
     * LocalDate, LocalTime, LocalDateTime, OffsetDateTime, LegacyTime, TypedText, or a List or Map (a DuckDB MAP) of these.
     */
    public Result execute(Prepared prepared, List<@Nullable Object> parameters) {
        return withUpkeep(() -> inTurn(prepared, () -> {
            StatementContext context = contextOf(prepared);
            List<@Nullable Object> values =
                    new TimeParameters(context).resolve(List.of(parameters)).get(0);
            long start = System.nanoTime();
            // Those of a statement that failed, or was only described, are stale.
            state.takeNotices();
            Result result = context.with(ParameterValues.bind(values))
                    .execute()
                    .with(state.takeNotices())
                    .with(transactions.takeNotices());
            Duration taken = Duration.ofNanos(System.nanoTime() - start);
            if (taken.compareTo(SLOW) > 0) {
                LOG.info("{} took {} s", result.tag(), taken.toSeconds());
            }
            result.rows().ifPresent(rows -> origins.put(rows, prepared));
            open = result.rows().orElse(null);
            return result;
        }));
    }

    /** If the statement changes the rows of a table of the catalog, runs it for all entries or none. */
    public Optional<BatchRun.Outcome> executeBatch(Prepared prepared, List<List<@Nullable Object>> entries) {
        return withUpkeep(() -> inTurn(prepared, () -> {
            StatementContext context = contextOf(prepared);
            return BatchRun.takes(context.statement())
                    ? Optional.of(new BatchRun(context, new TimeParameters(context).resolve(entries)).run())
                    : Optional.<BatchRun.Outcome>empty();
        }));
    }

    /** The columns that the statement would give with these parameters, if that can be told without running it. */
    public Optional<List<Column>> columns(Prepared prepared, List<@Nullable Object> parameters) {
        return inTurn(prepared, () -> Signatures.columns(contextOf(prepared).with(ParameterValues.bind(parameters))));
    }

    /** The type of each parameter, where the statement decides it. */
    public List<Optional<DataType>> parameterTypes(Prepared prepared) {
        return inTurn(prepared, () -> Signatures.parameters(contextOf(prepared), prepared.parameterCount()));
    }

    /** Applies to a result's rows a step that may call DuckDB, such as fetching or closing them. */
    public synchronized <T> T read(Rows rows, Function<Rows, T> step) {
        Prepared origin = origins.get(rows);
        return Failures.discreetly(
                origin == null ? "" : origin.text().text(),
                () -> failures.hiding(() -> rows.equals(open) && rows.isStreaming()
                        ? thread.call(() -> step.apply(rows))
                        : step.apply(rows)));
    }

    /** Tries the catalog and its storage, and reports line by line until something fails. */
    public void check(Consumer<String> report) {
        inTurn(() -> {
            catalogConnection.check(!transactions.isReadOnly(), report);
            return catalogConnection;
        });
    }

    /** Starts or ends transactions. An open result is put aside first, as it may be reading files that then go. */
    public void control(Consumer<Transactions> action) {
        withUpkeep(() -> inTurn(() -> {
            action.accept(transactions);
            return transactions;
        }));
    }

    /** Asks about the catalog as the next statement would see it. An open result stays as it is. */
    public synchronized <T> T inspect(Function<Directory, T> question) {
        checkOpen();
        return thread.call(
                state.duck(),
                () -> failures.explaining(
                        () -> transactions.inspect(catalog -> question.apply(new CatalogDirectory(catalog)))));
    }

    /** Likewise about the functions, but for temporary macros. */
    public synchronized List<Routine> routines() {
        checkOpen();
        return thread.call(state.duck(), () -> Routine.all(state.duck()));
    }

    public synchronized boolean ask(Predicate<Transactions> question) {
        return question.test(transactions);
    }

    /** From now on the session only tells the keeper which tables are due for upkeep, and another is to {@link #keepUp} with them. */
    public synchronized void leaveUpkeepTo(Consumer<DueUpkeep> other) {
        keeper = Optional.of(other);
    }

    /** Does a round of upkeep. The session must have no transaction open. */
    public void keepUp(DueUpkeep due) {
        try {
            inTurn(() -> {
                new AutomaticUpkeep(state, handlers).run(due.table());
                return due;
            });
        } catch (GrowlerException e) {
            LOG.info("The upkeep of {} was stopped: {}", due.table(), e.getMessage());
        }
    }

    /** How often each materialized view that sets an interval is to be refreshed, by the parts of its name. */
    public Map<List<String>, Duration> refreshIntervals() {
        return inTurn(() -> transactions.inspect(MaterializedView::refreshIntervals));
    }

    /** Gives the file into which a remote client's data goes. Statements read it as STDIN, even without external access. */
    public Path newClientInput() {
        return inTurn(() -> {
            state.pipes().discardUsed();
            return state.pipes().newClientInput();
        });
    }

    public synchronized void discardClientInput() {
        state.pipes().discardClientInput();
    }

    public SideObjects sideObjects() {
        return new SideObjects(state.duck(), thread);
    }

    /** The name of the session's time zone. */
    public String zone() {
        return inTurn(() -> state.duckState().zoneName());
    }

    /** The schemas in which bare names are looked for. */
    public synchronized List<String> searchPath() {
        return state.settings().searchPath().stream().map(Object::toString).toList();
    }

    /** Stops the running statement. Any thread may call it. */
    public void cancel() {
        thread.cancel();
        state.duck().cancel();
        Rows rows = open;
        if (rows != null) {
            rows.cancel();
        }
    }

    /** Gives a gauge of the running statement's present step, which any thread may read. */
    public Supplier<OptionalDouble> trackProgress() {
        return inTurn(() -> {
            state.duck().trackProgress();
            return state.duck()::progress;
        });
    }

    /** The listener hears what a statement that runs until it is stopped has to say meanwhile. It must not use the session. */
    public synchronized void listen(Consumer<String> listener) {
        state.listen(listener);
    }

    public String catalog() {
        return Scope.CATALOG;
    }

    public synchronized String schema() {
        return state.settings().schema().toString();
    }

    /** The branch of SET branch. */
    public synchronized Optional<String> branch() {
        return state.settings().branch();
    }

    @Override
    public void close() {
        cancel();
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            thread.finish(this::release);
        }
    }

    private void release() {
        Rows rows = open;
        open = null;
        try (catalogConnection;
                state) {
            if (rows != null) {
                rows.close();
            }
            transactions.rollback();
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new GrowlerException(SqlState.CONNECTION_CLOSED, "The connection is closed");
        }
    }

    /** Upkeep takes a turn of its own after the work, so that not even a cancel can make a commit look failed. */
    private synchronized <T> T withUpkeep(Supplier<T> work) {
        T result = work.get();
        List<TableIdentifier> due = transactions.canRetry() ? state.takeDueForUpkeep(false) : List.of();
        for (TableIdentifier table : due) {
            // No other session knows what this one has attached.
            keeper.filter(any -> !catalogConnection.isAttached(table))
                    .orElse(this::keepUp)
                    .accept(new DueUpkeep(table));
        }
        return result;
    }

    private <T> T inTurn(Prepared statement, Supplier<T> work) {
        return Failures.discreetly(statement.text().text(), () -> inTurn(work));
    }

    private synchronized <T> T inTurn(Supplier<T> work) {
        checkOpen();
        return thread.call(state.duck(), () -> withDuck(work));
    }

    private <T> T withDuck(Supplier<T> work) {
        try {
            return failures.explaining(() -> {
                releaseDuck();
                return work.get();
            });
        } catch (GrowlerException failure) {
            if (failure.state() == SqlState.IO_ERROR) {
                // What was read may have been damaged, and may be repaired.
                catalogConnection.forget();
                // A cancel comes up through libraries as their own kinds of failure.
                state.duck().checkCancelled();
            }
            throw failure;
        }
    }

    /** An open result blocks DuckDB's connection. */
    private void releaseDuck() {
        Rows rows = open;
        if (rows != null) {
            rows.spool();
            open = null;
        }
    }

    private StatementContext contextOf(Prepared prepared) {
        Statement parsed = state.parse(prepared.text());
        return new StatementContext(
                state,
                transactions,
                handlers,
                parsed instanceof Insert insert
                        ? prepared.keys().map(insert::withKeys).orElse(insert)
                        : parsed,
                prepared.text(),
                Binding.of(List.of()));
    }

    private static Prepared.Yields yields(Span text) {
        if (StatementParser.returnsRows(text)) {
            // A load is a change first of all, so executeUpdate and batches must take it too.
            return Set.of("COPY", "SYNC").contains(new Tokens(text).keyword(0))
                    ? Prepared.Yields.UNKNOWN
                    : Prepared.Yields.ROWS;
        }
        // Only parsing tells whether these words are keywords.
        String folded = Names.fold(text.text());
        boolean unknown = StatementParser.isNative(text) || folded.contains("returning") || folded.contains("execute");
        return unknown ? Prepared.Yields.UNKNOWN : Prepared.Yields.NO_ROWS;
    }
}
