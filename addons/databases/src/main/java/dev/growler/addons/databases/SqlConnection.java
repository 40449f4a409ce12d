package dev.growler.addons.databases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.spi.database.DatabaseAddress;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;

/** A JDBC connection whose failures are told in the user's terms, and whose waits a cancel ends. */
public final class SqlConnection implements AutoCloseable {
    public interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private static final Set<Integer> MYSQL_DENIALS = Set.of(1044, 1142, 1143, 1227);

    private final DatabaseAddress address;
    private final Runnable checkCancelled;
    private final Connection connection;
    private final CancelWatch watch;

    /** The URL's parameters take the place of the defaults. */
    public SqlConnection(
            Driver driver,
            String scheme,
            Map<String, String> defaults,
            DatabaseAddress address,
            Runnable checkCancelled) {
        this.address = address;
        this.checkCancelled = checkCancelled;
        var properties = new Properties();
        properties.putAll(defaults);
        properties.putAll(address.parameters());
        address.user().ifPresent(user -> properties.put("user", user));
        address.password().ifPresent(password -> properties.put("password", password));
        try {
            connection = Optional.ofNullable(driver.connect(
                            "jdbc:%s://%s/%s"
                                    .formatted(scheme, address.hosts(), URLEncoder.encode(address.name(), UTF_8)),
                            properties))
                    .orElseThrow(() -> address.failure(SqlState.INVALID_ARGUMENT, "that is no host and port", null));
        } catch (SQLException e) {
            throw explain(e);
        }
        watch = new CancelWatch(checkCancelled, this::cut);
    }

    public <T> T use(Work<T> work) {
        try {
            return work.run(connection);
        } catch (SQLException e) {
            throw explain(e);
        }
    }

    public void run(String sql) {
        use(open -> {
            try (Statement statement = open.createStatement()) {
                statement.setEscapeProcessing(false);
                return statement.execute(sql);
            }
        });
    }

    /** The rows of a small query, as text, with an empty one for NULL. */
    public List<List<String>> rows(String sql, String... parameters) {
        return use(open -> {
            try (PreparedStatement statement = open.prepareStatement(sql)) {
                for (int i = 0; i < parameters.length; i++) {
                    statement.setString(i + 1, parameters[i]);
                }
                return rows(statement.executeQuery());
            }
        });
    }

    public String value(String sql, String... parameters) {
        return rows(sql, parameters).get(0).get(0);
    }

    public static List<List<String>> rows(ResultSet results) throws SQLException {
        var rows = new ArrayList<List<String>>();
        while (results.next()) {
            var row = new ArrayList<String>();
            for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
                row.add(requireNonNullElse(results.getString(i), ""));
            }
            rows.add(row);
        }
        return rows;
    }

    /** Whether the server has gone, or is starting or stopping. */
    static boolean isLost(SQLException failure) {
        return String.valueOf(failure.getSQLState()).matches("08(?!004).*|57P0[123]|53300");
    }

    /** It does not wait for what is left of a result. */
    @Override
    public void close() {
        watch.close();
        cut();
    }

    private void cut() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            // It is closed all the same.
        }
    }

    private GrowlerException explain(SQLException failure) {
        checkCancelled.run();
        String state = String.valueOf(failure.getSQLState());
        String reason = String.valueOf(telling(failure).getMessage())
                .lines()
                .findFirst()
                .orElse("")
                .replaceAll("^(ERROR|FATAL): |\\.$", "");
        if (state.startsWith("28") || state.equals("08004")) {
            return address.refusedLogin(reason, failure);
        } else if (state.equals("42501") || MYSQL_DENIALS.contains(failure.getErrorCode())) {
            return address.failure(SqlState.NOT_PERMITTED, reason + ". Have that granted to this user", failure);
        }
        return address.failure(isLost(failure) ? SqlState.CANNOT_CONNECT : SqlState.IO_ERROR, reason, failure);
    }

    /** MySQL's driver says only that the link has failed. Its causes say why, such as that a certificate was refused. */
    private static Throwable telling(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause != null
                        && cause.getMessage() != null
                        && String.valueOf(failure.getMessage()).startsWith("Communications link failure")
                ? telling(cause)
                : failure;
    }
}
