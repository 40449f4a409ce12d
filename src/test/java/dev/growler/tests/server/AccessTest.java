package dev.growler.tests.server;

import static dev.growler.tests.server.Served.assertFails;
import static dev.growler.tests.server.Served.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.server.ServerOptions;
import dev.growler.server.auth.Tls;
import dev.growler.server.auth.Users;
import dev.growler.server.auth.Verifier;
import dev.growler.tests.Certificates;
import dev.growler.tests.Warehouse;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;

/** Who may connect, and what they may reach. */
class AccessTest {
    @TempDir
    Path folder;

    @Test
    void aPasswordIsAlwaysNeeded() throws SQLException {
        try (var server = new Served(folder, Map.of())) {
            assertFails("28P01", () -> server.connect("growler", "wrong", "")).hasMessageContaining("failed for user");
            assertFails("28P01", () -> server.connect("nobody", Served.PASSWORD, ""))
                    .hasMessageContaining("failed for user");
            assertFails("42704", () -> server.connect("options=-c%20external_access=true"));
            assertFails(
                    "3D000",
                    () -> DriverManager.getConnection(
                            "jdbc:postgresql://127.0.0.1:%d/other".formatted(server.port()),
                            "growler",
                            Served.PASSWORD));
            server.connect("").close();
        }
    }

    @Test
    void aReaderChangesNothing() throws Exception {
        Path file = Files.writeString(
                folder.resolve("users"),
                "# Who may connect\n\nann:writer:%s\nbob:reader:%s\n"
                        .formatted(Verifier.of("a").text(), Verifier.of("b").text()));
        try (var server = new Served(Served.options(
                        folder.resolve("lake"),
                        Map.of(),
                        Users.read(file),
                        Optional.empty(),
                        ServerOptions.Limits.DEFAULT));
                Connection ann = server.connect("ann", "a", "");
                Connection bob = server.connect("bob", "b", "")) {
            run(ann, "CREATE TABLE t AS SELECT 1 AS n");
            for (String change : List.of(
                    "DELETE FROM t",
                    "SET default_transaction_read_only = off; DROP TABLE t",
                    "DISCARD ALL; TRUNCATE t",
                    "BEGIN READ WRITE; INSERT INTO t VALUES (2)")) {
                assertFails("25006", () -> run(bob, change));
            }
            run(bob, "ROLLBACK");
            assertFails("25006", () -> copy(bob, "COPY t FROM STDIN", "2\n"));
            assertThat(Warehouse.rows(bob, "SELECT n, current_user, has_table_privilege('t', 'insert') FROM t"))
                    .containsExactly("1 bob f");
            assertFails("28P01", () -> server.connect(""));
        }
    }

    @ParameterizedTest
    @CsvSource({"ann:admin:x,a line must be", "ann:reader:secret,must be a verifier", "# none,no user"})
    void aBadFileOfUsersIsRefused(String line, String cause) throws IOException {
        Path file = Files.writeString(folder.resolve("users"), line);
        assertThatThrownBy(() -> Users.read(file)).hasMessageContaining(cause).hasMessageNotContaining("secret");
    }

    @Test
    void clientsReachNoFileButWhatTheySend() throws Exception {
        Path secret = Files.writeString(folder.resolve("secret.csv"), "a\n1\n");
        try (var server = new Served(folder.resolve("lake"), Map.of());
                Connection client = server.connect("")) {
            run(client, "CREATE TABLE t (a INT)");
            for (String sql : List.of(
                    "FROM '%s'",
                    "COPY t FROM '%s'",
                    "COPY t TO '%s'",
                    "COPY INTO t FROM '%s'",
                    "ATTACH '%s' AS other",
                    "SELECT version() FROM read_text('%s')",
                    "FROM read_csv('/dev/stdin')",
                    "SYNC SCHEMA main FROM 'postgresql://127.0.0.1:" + server.port() + "/lake'")) {
                assertFails("42501", () -> run(client, sql.replace("%s", secret.toString())));
            }
            assertFails(
                    "42501",
                    () -> copy(
                            client,
                            "COPY INTO t FROM STDIN WITH (format = 'csv', source_filter = (EXISTS (FROM read_text('%s'))))"
                                    .formatted(folder.resolve("lake/catalog.db")),
                            "a\n2\n"));
            copy(client, "COPY INTO t FROM STDIN WITH (format = 'csv')", "a\n2\n");
            copy(
                    client,
                    "COPY INTO t FROM STDIN WITH (format = 'jsonl', on_error = 'reject')",
                    "{\"a\": 3}\n{\"a\": \"x\"}\n");
            assertThat(Warehouse.rows(client, "FROM t ORDER BY a")).containsExactly("2", "3");
        }
        try (var server = new Served(folder.resolve("lake"), Map.of("external_access", "true"));
                Connection client = server.connect("")) {
            assertThat(Warehouse.rows(client, "FROM '%s'".formatted(secret))).containsExactly("1");
        }
    }

    @Test
    void tlsProvesTheServer() throws Exception {
        Certificates certificates = Certificates.in(folder.resolve("tls"));
        Optional<Tls> tls = Optional.of(Tls.read(
                certificates.loopback().certificate(), certificates.loopback().key()));
        try (var server = new Served(Served.options(
                        folder.resolve("lake"), Map.of(), Served.USERS, tls, ServerOptions.Limits.DEFAULT));
                Connection client = server.connect("sslmode=verify-full&sslrootcert="
                        + certificates.authority().certificate())) {
            assertThat(Warehouse.rows(client, "SELECT pg_sleep(0.3), range FROM range(2)"))
                    .hasSize(2);
            assertThat(Warehouse.rows(client, "FROM range(100000)")).hasSize(100_000);
        }
        assertThatThrownBy(() -> Tls.read(
                        certificates.loopback().certificate(),
                        certificates.otherHost().key()))
                .hasMessageContaining("not the certificate's");
    }

    @Test
    void anyOtherAddressNeedsTls() {
        assertThatThrownBy(() -> new ServerOptions(
                        "lake",
                        Map.of(),
                        new InetSocketAddress(0),
                        Served.USERS,
                        Optional.empty(),
                        ServerOptions.Limits.DEFAULT,
                        ""))
                .hasMessageContaining("needs TLS");
    }

    static long copy(Connection connection, String sql, String data) throws IOException, SQLException {
        return connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql, new StringReader(data));
    }
}
