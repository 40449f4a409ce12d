package dev.growler.executor;

import dev.growler.catalog.Lake;
import dev.growler.catalog.Transaction;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.ParameterValues;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.result.Rows;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.Native;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.lexer.Script;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.context.Scope;
import dev.growler.planner.statement.Placeholders;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One connection. It runs one statement at a time, and every failure is a {@link GrowlerException}. */
public final class Session implements AutoCloseable {
    private final Lake lake;
    private final SessionState state;
    private volatile @Nullable Rows open;
    private boolean closed;

    private Session(Lake lake, SessionState state) {
        this.lake = lake;
        this.state = state;
    }

    /** Opens a TARGET with catalog and engine properties. */
    public static Session open(String target, Map<String, String> properties) {
        try {
            var options = ConnectionOptions.of(properties);
            return new Session(Lake.open(target, options.catalog()), new SessionState(options));
        } catch (RuntimeException e) {
            throw Failures.explain(e);
        }
    }

    /** Splits a text into its statements. Errors' offsets count from the start of this text. */
    public List<Prepared> prepare(String sql) {
        return Script.split(new Span(sql, 0)).stream()
                .map(text -> new Prepared(text, new Placeholders(text).count(), yields(text)))
                .toList();
    }

    /**
     * Runs a statement. A parameter is null, a Boolean, a boxed number, BigInteger, BigDecimal, String, byte[], UUID,
     * LocalDate, LocalTime, LocalDateTime, OffsetDateTime, or a List or Map (a DuckDB MAP) of these.
     */
    public synchronized Result execute(Prepared prepared, List<@Nullable Object> parameters) {
        if (closed) {
            throw new GrowlerException(SqlState.CONNECTION_CLOSED, "The connection is closed");
        }
        state.duck().resume();
        try {
            releaseDuck();
            Result result = execute(
                    parse(prepared.text()),
                    prepared.text(),
                    parameters.stream().map(ParameterValues::of).toList());
            open = result instanceof Result.Table table ? table.rows() : null;
            return result;
        } catch (RuntimeException e) {
            throw Failures.explain(e);
        }
    }

    /** Stops the running statement. Any thread may call it. */
    public void cancel() {
        state.duck().cancel();
        Rows rows = open;
        if (rows != null) {
            rows.cancel();
        }
    }

    public String catalog() {
        return Scope.CATALOG;
    }

    public synchronized String schema() {
        return state.settings().schema().toString();
    }

    @Override
    public void close() {
        cancel();
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            Rows rows = open;
            try (lake;
                    state) {
                if (rows != null) {
                    rows.close();
                }
            }
        }
    }

    private Result execute(Statement statement, Span text, List<Sql> parameters) {
        var backoff = new Backoff();
        boolean streaming = true;
        while (true) {
            try {
                return attempt(statement, text, parameters, streaming);
            } catch (Attempt.LostError e) {
                streaming = false;
            } catch (GrowlerException e) {
                // Nothing was committed, so the statement can be planned again on what the other writer left.
                if (e.state() != SqlState.CONFLICT || !backoff.pause()) {
                    throw e;
                }
                state.duck().checkCancelled();
            }
        }
    }

    private Result attempt(Statement statement, Span text, List<Sql> parameters, boolean streaming) {
        Workspace workspace = state.newWorkspace();
        Transaction transaction = lake.begin();
        Result result = null;
        try {
            result = new Attempt(state, transaction, workspace, streaming).run(statement, text, parameters);
            transaction.commit();
            return result;
        } catch (RuntimeException | Error e) {
            transaction.rollback();
            if (result instanceof Result.Table table) {
                table.rows().close();
            }
            workspace.rollback(e);
            throw e;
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

    private Statement parse(Span text) {
        return StatementParser.subject(text).filter(state::isTemporary).isPresent()
                ? new Native(text)
                : StatementParser.parse(text);
    }

    private static Prepared.Yields yields(Span text) {
        if (StatementParser.returnsRows(text)) {
            return Prepared.Yields.ROWS;
        }
        // Any statement on a temporary table is DuckDB's, and may have RETURNING.
        boolean unknown =
                StatementParser.isNative(text) || Names.fold(text.text()).contains("returning");
        return unknown ? Prepared.Yields.UNKNOWN : Prepared.Yields.NO_ROWS;
    }
}
