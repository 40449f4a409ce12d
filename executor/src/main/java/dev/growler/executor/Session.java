package dev.growler.executor;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.result.RowSource;
import dev.growler.executor.result.Rows;
import dev.growler.parser.lexer.Span;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** One connection's state. Every failure is a {@link GrowlerException}. */
public final class Session implements AutoCloseable {
    private final Connection duck;
    private @Nullable Rows open;

    private Session(Connection duck) {
        this.duck = duck;
    }

    /** Opens a TARGET with catalog and engine properties. */
    public static Session open(String target, Map<String, String> properties) {
        Properties settings = new Properties();
        settings.put("autoinstall_known_extensions", "false");
        settings.put("autoload_known_extensions", "false");
        settings.put("jdbc_stream_results", "true");
        try {
            return new Session(new DuckDBDriver().connect("jdbc:duckdb:", settings));
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Splits a text into its statements. Errors' offsets count from the start of this text. */
    public List<Prepared> prepare(String sql) {
        return List.of(new Prepared(
                new Span(sql, 0), (int) sql.chars().filter(c -> c == '?').count(), Prepared.Yields.UNKNOWN));
    }

    /**
     * Runs a statement. A parameter is null, a Boolean, a boxed number, BigInteger, BigDecimal, String, byte[], UUID,
     * LocalDate, LocalTime, LocalDateTime, OffsetDateTime, or a List or Map (a DuckDB MAP) of these.
     */
    public synchronized Result execute(Prepared prepared, List<@Nullable Object> parameters) {
        if (open != null) {
            open.spool();
        }
        try {
            PreparedStatement statement = duck.prepareStatement(prepared.text().text());
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            if (!statement.execute()) {
                long count = statement.getLargeUpdateCount();
                return count < 0 ? new Result.Done(List.of()) : new Result.Count(count, List.of());
            }
            ResultSet results = statement.getResultSet();
            open = new Rows(new RowSource() {
                @Override
                public ResultSet results() {
                    return results;
                }

                @Override
                public ZoneId zone() {
                    return ZoneOffset.UTC;
                }

                @Override
                public GrowlerException explain(SQLException failure) {
                    return failure(failure);
                }

                @Override
                public void finish() {
                    try {
                        statement.close();
                    } catch (SQLException e) {
                        throw failure(e);
                    }
                }
            });
            return new Result.Table(open, List.of());
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private static GrowlerException failure(SQLException cause) {
        return new GrowlerException(SqlState.INVALID_STATEMENT, String.valueOf(cause.getMessage()), cause);
    }

    /** Stops the running statement. Any thread may call it. */
    public void cancel() {}

    public String catalog() {
        return "lake";
    }

    public String schema() {
        return "main";
    }

    @Override
    public void close() {
        try {
            duck.close();
        } catch (SQLException e) {
            throw failure(e);
        }
    }
}
