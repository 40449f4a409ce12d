package dev.growler.tests.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.server.Server;
import dev.growler.server.ServerOptions;
import dev.growler.server.auth.Tls;
import dev.growler.server.auth.Users;
import dev.growler.tests.Program;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A server within this process, on a free port of the loopback address. */
public final class Served implements AutoCloseable {
    static final String PASSWORD = "sésame";
    static final Users USERS = Users.withPassword(PASSWORD);

    final List<String> complaints = new CopyOnWriteArrayList<>();
    private final Server server;

    public Served(Path warehouse, Map<String, String> properties) {
        this(options(warehouse, properties, USERS, Optional.empty(), ServerOptions.Limits.DEFAULT));
    }

    Served(Path warehouse, ServerOptions.Limits limits) {
        this(options(warehouse, Map.of(), USERS, Optional.empty(), limits));
    }

    Served(ServerOptions options) {
        server = new Server(options, complaints::add);
    }

    static ServerOptions options(
            Path warehouse,
            Map<String, String> properties,
            Users users,
            Optional<Tls> tls,
            ServerOptions.Limits limits) {
        return new ServerOptions(
                warehouse.toString(),
                properties,
                new InetSocketAddress(Program.LOOPBACK, 0),
                users,
                tls,
                limits,
                "test");
    }

    public void awaitUpkeep() {
        server.awaitUpkeep();
    }

    int port() {
        return server.port();
    }

    /** With pgjdbc. The options are those of its URL. */
    public Connection connect(String options) throws SQLException {
        return connect(Users.DEFAULT, PASSWORD, options);
    }

    Connection connect(String user, String password, String options) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://%s:%d/lake?%s".formatted(Program.HOST, port(), options), user, password);
    }

    static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    static AbstractThrowableAssert<?, ?> assertFails(String state, ThrowingCallable work) {
        return assertThatThrownBy(work)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(state));
    }

    @Override
    public void close() {
        server.close();
    }
}
