package dev.growler.shell.run;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.growler.jdbc.GrowlerConnection;
import dev.growler.shell.script.ScriptReader;
import dev.growler.shell.script.ScriptSource;
import dev.growler.shell.script.ScriptStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs scripts on one connection, which it owns, and reports what each statement did. */
public final class Client implements AutoCloseable {
    /** Decides after each statement whether the script goes on. */
    public interface Judge {
        boolean goesOn(Outcome outcome) throws SQLException;
    }

    private static final int SHUTDOWN_PATIENCE_SECONDS = 5;

    private final GrowlerConnection connection;
    private final Reporter reporter;
    private final Supplier<OptionalDouble> progress;
    /** Held while the connection works. It is fair, so that a shutdown comes before the script's next statement. */
    private final ReentrantLock working = new ReentrantLock(true);

    private final Thread shutdownHook = new Thread(this::shutDown, "growler-shutdown");

    private volatile @Nullable Statement running;
    private volatile boolean cancelled;

    public Client(Connection connection, Reporter reporter) throws SQLException {
        this.connection = connection.unwrap(GrowlerConnection.class);
        this.reporter = reporter;
        this.progress = reporter.terminal().isPresent() ? this.connection.trackProgress() : OptionalDouble::empty;
        Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    public void setVariable(String name, String value) throws SQLException {
        String quoted = '"' + name.replace("\"", "\"\"") + '"';
        try (PreparedStatement statement = connection.prepareStatement("SET VARIABLE " + quoted + " = ?")) {
            statement.setString(1, value);
            statement.execute();
        }
    }

    public GrowlerConnection connection() {
        return connection;
    }

    /** Whether the script ran to its end. */
    public boolean run(ScriptSource script, Judge judge) throws SQLException {
        cancelled = false;
        try (ScriptReader reader = script.open()) {
            for (ScriptStatement statement = reader.next(); statement != null; statement = reader.next()) {
                if (cancelled) {
                    return false;
                }
                long start = System.nanoTime();
                Optional<SQLException> failure = run(statement);
                if (!judge.goesOn(new Outcome(statement, Duration.ofNanos(System.nanoTime() - start), failure))
                        || cancelled) {
                    return false;
                }
            }
        }
        return true;
    }

    void commit() throws SQLException {
        working.lock();
        try {
            connection.commit();
        } finally {
            working.unlock();
        }
    }

    private Optional<SQLException> run(ScriptStatement source) {
        working.lock();
        try (Statement statement = connection.createStatement()) {
            running = statement;
            statement.setEscapeProcessing(false);
            if (execute(statement, source.sql())) {
                reporter.result(statement.getResultSet(), () -> cancelled);
            } else {
                ChangeSummary.of(source.span(), statement.getLargeUpdateCount()).ifPresent(reporter::remark);
            }
            for (SQLWarning notice = statement.getWarnings(); notice != null; notice = notice.getNextWarning()) {
                reporter.remark("Notice: " + notice.getMessage());
            }
            return Optional.empty();
        } catch (SQLException e) {
            reporter.failure(source, e);
            return Optional.of(e);
        } finally {
            running = null;
            working.unlock();
        }
    }

    private boolean execute(Statement statement, String sql) throws SQLException {
        Optional<ProgressLine> line = reporter.terminal().map(terminal -> new ProgressLine(terminal, progress));
        try {
            connection.listen(notice -> {
                Runnable print = () -> reporter.remark(notice);
                line.ifPresentOrElse(shown -> shown.above(print), print);
            });
            return statement.execute(sql);
        } finally {
            line.ifPresent(ProgressLine::close);
        }
    }

    /** Stops the running statement and the scripts after it. Any thread may call it. */
    public void cancel() {
        cancelled = true;
        Statement statement = running;
        if (statement != null) {
            try {
                statement.cancel();
            } catch (SQLException finished) {
                // It was closed meanwhile, so there is nothing to stop.
            }
        }
    }

    /** For a process that was told to end: gives the engine a moment to take back its files. Nothing runs after it. */
    @SuppressWarnings("LockNotBeforeTry") // The lock is never released.
    private void shutDown() {
        cancel();
        try {
            if (working.tryLock(SHUTDOWN_PATIENCE_SECONDS, SECONDS)) {
                connection.close();
            }
        } catch (InterruptedException | SQLException e) {
            // The process ends anyway, and what was not committed is no part of any table.
        }
    }

    @Override
    public void close() throws SQLException {
        working.lock();
        try {
            connection.close();
        } finally {
            working.unlock();
            try {
                Runtime.getRuntime().removeShutdownHook(shutdownHook);
            } catch (IllegalStateException shuttingDown) {
                // The hook is running, and finds the connection closed.
            }
        }
    }
}
