package dev.growler.tests.server;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.server.ServerOptions;
import dev.growler.server.auth.Users;
import dev.growler.tests.Program;
import dev.growler.tests.catalogs.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each client does the same with Growler and with PostgreSQL, and must see the same. */
@Tag("peers")
class ClientsTest {
    private static final Path CLIENTS = Path.of("clients").toAbsolutePath();
    private static final String PASSWORD = "secret";

    @TempDir
    static Path folder;

    private static Program postgres;
    private static Served growler;

    @BeforeAll
    static void start() throws IOException, SQLException {
        postgres = Servers.postgresql();
        try (Connection owner = DriverManager.getConnection(
                "jdbc:postgresql://" + postgres.address() + "/lake", "ann", Servers.PASSWORD)) {
            Served.run(
                    owner,
                    "CREATE USER growler PASSWORD 'secret'; GRANT ALL ON DATABASE lake TO growler; ALTER USER growler SET TimeZone = 'UTC'");
        }
        growler = new Served(Served.options(
                folder.resolve("lake"),
                Map.of(),
                Users.withPassword(PASSWORD),
                Optional.empty(),
                ServerOptions.Limits.DEFAULT));
    }

    @AfterAll
    static void stop() {
        postgres.close();
        growler.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"psycopg", "psycopg2", "asyncpg", "sqlalchemy", "odbc"})
    void python(String client) throws Exception {
        compare(variable("GROWLER_PYTHON"), CLIENTS.resolve("python_clients.py").toString(), client);
    }

    @Test
    void adbc() throws Exception {
        compare(
                variable("GROWLER_DBT_PYTHON"),
                CLIENTS.resolve("python_clients.py").toString(),
                "adbc");
    }

    @Test
    void node() throws Exception {
        compare("node", CLIENTS.resolve("node_client.js").toString());
    }

    @Test
    void psql() throws Exception {
        compare(
                "sh",
                "-c",
                "psql -X -f \"$0\"; echo ended",
                CLIENTS.resolve("psql_client.sql").toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "prepareThreshold=-1"})
    void pgjdbc(String options) throws Exception {
        try (Connection ours = withShop(growler.port(), options);
                Connection theirs = withShop(postgres.port, options)) {
            assertSame(JdbcTranscript.of(ours), JdbcTranscript.of(theirs));
        }
    }

    private static void compare(String... command) throws Exception {
        // A key has no index here, and psql shows how it is checked.
        List<String> expected = transcript(postgres.port, command)
                .replace("KEY, btree (", "KEY, bounds (")
                .lines()
                .toList();
        assertThat(expected).hasSizeGreaterThan(10);
        assertSame(transcript(growler.port(), command).lines().toList(), expected);
    }

    /** The transcripts are too long to print whole. */
    private static void assertSame(List<String> actual, List<String> expected) {
        assertThat(IntStream.range(0, Math.min(actual.size(), expected.size()))
                        .filter(i -> !actual.get(i).equals(expected.get(i)))
                        .mapToObj(i -> "%nGrowler:    %s%nPostgreSQL: %s".formatted(actual.get(i), expected.get(i)))
                        .limit(5))
                .isEmpty();
        assertThat(actual).hasSameSizeAs(expected);
    }

    private static String transcript(int port, String... command) throws Exception {
        withShop(port, "").close();
        Path output = folder.resolve("output");
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment()
                .putAll(Map.of(
                        "PGHOST",
                        Program.HOST,
                        "PGPORT",
                        "" + port,
                        "PGDATABASE",
                        "lake",
                        "PGUSER",
                        Users.DEFAULT,
                        "PGPASSWORD",
                        PASSWORD,
                        "LC_ALL",
                        "C.UTF-8"));
        Process client = builder.start();
        try {
            assertThat(client.waitFor(50, TimeUnit.SECONDS) && client.exitValue() == 0)
                    .as(
                            "on %s: %s",
                            port == postgres.port ? "PostgreSQL" : "Growler",
                            Files.readString(output).replaceFirst("(?s).*(.{1500})", "$1"))
                    .isTrue();
        } finally {
            client.destroyForcibly();
        }
        return Files.readString(output);
    }

    private static Connection withShop(int port, String options) throws IOException, SQLException {
        Connection connection = DriverManager.getConnection(
                "jdbc:postgresql://%s:%d/lake?%s".formatted(Program.HOST, port, options), Users.DEFAULT, PASSWORD);
        Served.run(connection, Files.readString(CLIENTS.resolve("shop.sql")));
        return connection;
    }

    private static String variable(String name) {
        return requireNonNull(System.getenv(name), "Set " + name + ", as .ci/run does");
    }
}
