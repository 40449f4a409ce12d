package dev.growler.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.UnixOperatingSystemMXBean;
import com.zaxxer.hikari.HikariDataSource;
import dev.growler.tests.Warehouse;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sixteen pooled connections at work together. {@code -Dpool.statements} says for how long. */
@Tag("long")
class PoolTest {
    private static final int CONNECTIONS = 16;
    private static final int STATEMENTS = Integer.getInteger("pool.statements", 640);

    @TempDir
    Path folder;

    @Test
    void theyShareNoStateAndLeaveNothingBehind() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("CREATE TABLE t AS SELECT range AS id FROM range(10000); CREATE TABLE log (worker INT)");
        }
        // The first round loads classes, and starts the threads that Iceberg keeps.
        work(CONNECTIONS * 10);
        List<Long> before = resources();
        work(STATEMENTS);
        // A thread that has been joined takes a moment more to leave the system's list.
        for (int tries = 0; tries < 50 && resources().get(1) > before.get(1); tries++) {
            Thread.sleep(100);
        }
        List<Long> after = resources();
        assertThat(after.get(0)).as("open files").isLessThanOrEqualTo(before.get(0));
        assertThat(after.get(1)).as("threads").isLessThan(before.get(1) + CONNECTIONS / 2);
    }

    private static List<Long> resources() {
        return List.of(
                ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                        ? unix.getOpenFileDescriptorCount()
                        : 0L,
                // Only Linux tells of DuckDB's threads, which are not Java's.
                (long) Optional.ofNullable(new File("/proc/self/task").list())
                        .map(tasks -> tasks.length)
                        .orElse(Thread.activeCount()));
    }

    private void work(int statements) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS);
        var together = new CyclicBarrier(CONNECTIONS);
        try (var pool = new HikariDataSource()) {
            pool.setJdbcUrl("jdbc:growler:" + folder + "?memory_limit=1GB&threads=4");
            pool.setUsername("tool");
            pool.setPassword("insists");
            pool.setMaximumPoolSize(CONNECTIONS);
            List<Callable<Path>> workers = IntStream.range(0, CONNECTIONS)
                    .<Callable<Path>>mapToObj(worker -> () -> {
                        try (Connection connection = pool.getConnection()) {
                            together.await(1, TimeUnit.MINUTES);
                            return use(connection, worker, statements / CONNECTIONS);
                        }
                    })
                    .toList();
            var scratches = new ArrayList<Path>();
            for (Future<Path> done : threads.invokeAll(workers)) {
                scratches.add(done.get());
            }
            assertThat(scratches)
                    .doesNotHaveDuplicates()
                    .allSatisfy(scratch -> assertThat(scratch).isEmptyDirectory());
            pool.close();
            assertThat(scratches).allSatisfy(scratch -> assertThat(scratch).doesNotExist());
        } finally {
            threads.shutdown();
            assertThat(threads.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        }
    }

    /** Gives the connection's scratch folder. */
    private static Path use(Connection connection, int worker, int statements) throws SQLException {
        String zone = "Etc/GMT+" + (worker % 12 + 1);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET VARIABLE me = %d; SET TimeZone = '%s'; CREATE MACRO mine() AS %d"
                    .formatted(worker, zone, worker));
            for (int i = 0; i < statements; i++) {
                switch (i % 10) {
                    case 0 -> statement.execute("CREATE OR REPLACE TEMP TABLE own AS SELECT $me AS worker");
                    case 1 ->
                        assertThatThrownBy(() -> statement.execute("SELECT error('no') FROM t"))
                                .hasMessageContaining("no");
                    case 2 ->
                        assertThat(value(statement, "SELECT id FROM t, range(1000)"))
                                .isNotEmpty();
                    case 3 -> statement.execute(i % 100 == 3 ? "INSERT INTO log FROM own" : "SHOW TABLES");
                    case 9 -> statement.execute("DROP TABLE own");
                    default ->
                        assertThat(
                                        value(
                                                statement,
                                                "SELECT concat_ws(' ', worker, mine(), current_setting('TimeZone')) FROM own, t WHERE id = $me"))
                                .isEqualTo("%d %d %s".formatted(worker, worker, zone));
                }
            }
            statement.execute("DROP TABLE IF EXISTS own");
            assertThat(Long.valueOf(value(statement, "SELECT sum(memory_usage_bytes) FROM duckdb_memory()")))
                    .isLessThan(4L << 20);
            return Path.of(value(statement, "SELECT current_setting('temp_directory')"))
                    .getParent();
        }
    }

    private static String value(Statement statement, String query) throws SQLException {
        try (ResultSet rows = statement.executeQuery(query)) {
            assertThat(rows.next()).isTrue();
            return rows.getString(1);
        }
    }
}
