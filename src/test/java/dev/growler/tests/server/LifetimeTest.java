package dev.growler.tests.server;

import static dev.growler.tests.server.Served.assertFails;
import static dev.growler.tests.server.Served.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.server.ServerOptions;
import dev.growler.shell.Main;
import dev.growler.tests.Child;
import dev.growler.tests.Waits;
import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Limits, clients that vanish, stopping, and the work in the background. */
class LifetimeTest {
    private static final Duration LONG = Duration.ofMinutes(5);

    @TempDir
    Path folder;

    @Test
    void limitsHold() throws Exception {
        try (var server = new Served(folder, new ServerOptions.Limits(1, 2048, Duration.ofMillis(300), LONG));
                Connection client = server.connect("")) {
            assertFails("53300", () -> server.connect(""));
            run(client, "CREATE TABLE t (s TEXT)");
            assertFails("54000", () -> run(client, "SELECT '" + "x".repeat(3000) + "'"));
            try (Connection idle = next(server)) {
                run(idle, "BEGIN; INSERT INTO t VALUES ('a')");
                try (Connection last = next(server)) {
                    assertThat(Warehouse.rows(last, "FROM t")).isEmpty();
                    assertThatThrownBy(() -> run(idle, "COMMIT")).isInstanceOf(SQLException.class);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT 1", "SELECT count(*) FROM range(1e15::BIGINT)", "FROM range(1e15::BIGINT)"})
    void aClientThatVanishesIsRolledBack(String last) throws Exception {
        try (var server = new Served(folder, new ServerOptions.Limits(1, 1 << 20, LONG, LONG))) {
            try (var client = RawClient.loggedIn(server)) {
                client.ask("CREATE TABLE t (n INT)");
                client.ask("BEGIN; INSERT INTO t VALUES (1)");
                client.send('Q', RawClient.string(last));
            }
            try (Connection other = next(server)) {
                assertThat(Warehouse.rows(other, "FROM t")).isEmpty();
            }
            assertThat(folder.resolve("main/t"))
                    .satisfiesAnyOf(
                            table -> assertThat(table.resolve("data")).doesNotExist(),
                            table -> assertThat(table.resolve("data")).isEmptyDirectory());
        }
    }

    @Test
    void aCursorThatComputesAheadEndsWithItsClient() throws Exception {
        try (var server = new Served(folder, new ServerOptions.Limits(1, 1 << 20, LONG, LONG))) {
            try (var client = RawClient.loggedIn(server)) {
                client.ask(
                        "BEGIN; DECLARE c CURSOR FOR SELECT range, repeat('x', 1000) FROM range(1e15::BIGINT) WHERE range < 40000; MOVE 25000 c");
                client.send('Q', RawClient.string("SELECT 1"));
            }
            next(server).close();
        }
    }

    @Test
    void anEndlessResultWaitsForItsReader() throws Exception {
        try (var server = new Served(folder, new ServerOptions.Limits(1, 1 << 20, Duration.ofMillis(300), LONG));
                var stalled = RawClient.loggedIn(server)) {
            stalled.send('Q', RawClient.string("FROM range(1e15::BIGINT)"));
            try (Connection other = next(server)) {
                assertThat(Warehouse.rows(other, "SELECT 1")).containsExactly("1");
            }
        }
    }

    @Test
    void sigtermLetsATransactionFinish() throws Exception {
        Process process = Child.start(Main.class, folder.resolve("tmp"), folder.resolve("lake"), "--serve", 0);
        try {
            Iterator<String> lines = process.inputReader(UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("SLF4J"))
                    .iterator();
            String url = "jdbc:postgresql://" + lines.next().replace("Listening on ", "") + "/lake";
            String password = lines.next().replaceFirst(".*password (\\w+).*", "$1");
            try (Connection busy = DriverManager.getConnection(url, "growler", password);
                    Connection idle = DriverManager.getConnection(url, "growler", password)) {
                run(busy, "BEGIN; CREATE TABLE t AS SELECT 1 AS n");
                process.toHandle().destroy();
                Waits.until(() -> !idle.isValid(5));
                assertFails("08001", () -> DriverManager.getConnection(url, "growler", password));
                run(busy, "COMMIT");
                assertThat(process.waitFor()).isEqualTo(143);
            }
        } finally {
            process.destroyForcibly();
        }
        try (var warehouse = new Warehouse(folder.resolve("lake"))) {
            assertThat(warehouse.rows("FROM t")).containsExactly("1");
        }
    }

    @Test
    void viewsAndTablesAreLookedAfter() throws Exception {
        try (var other = new Warehouse(folder)) {
            other.run("""
   CREATE TABLE t (n INT); CREATE TABLE gone (n INT);
   CREATE MATERIALIZED VIEW "a.b" TBLPROPERTIES ('growler.refresh-interval' = '1 second') AS SELECT count(*) AS n FROM t;
   CREATE MATERIALIZED VIEW broken TBLPROPERTIES ('growler.refresh-interval' = '1s') AS FROM gone;
   CREATE MATERIALIZED VIEW by_hand AS SELECT count(*) AS n FROM t;
   ALTER TABLE gone RENAME TO went""");
            try (var server = new Served(folder, Map.of());
                    Connection client = server.connect("")) {
                other.run("INSERT INTO t VALUES (0)");
                for (int i = 1; i < 40; i++) {
                    run(client, "INSERT INTO t VALUES (1)");
                }
                Waits.until(() -> other.value("FROM \"a.b\"").equals("40")
                        && !other.rows("FROM \"t$snapshots\" WHERE operation = 'replace'")
                                .isEmpty());
                assertThat(other.value("FROM by_hand")).isEqualTo("0");
                assertThat(server.complaints).singleElement().asString().contains("Cannot refresh main.broken", "gone");
            }
        }
    }

    /** A connection, once the server has room for it. */
    private static Connection next(Served server) throws Exception {
        var found = new ArrayList<Connection>();
        Waits.until(() -> {
            try {
                return found.add(server.connect(""));
            } catch (SQLException e) {
                assertThat(e.getSQLState()).isEqualTo("53300");
                return false;
            }
        });
        return found.get(0);
    }
}
