package dev.growler.tests.transactions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.Child;
import dev.growler.tests.Warehouse;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Threads and processes insert overlapping keys. {@code -Dcrowd.rounds} says how much each does. */
@Tag("long")
public class CrowdedKeysTest {
    private static final int ROUNDS = Integer.getInteger("crowd.rounds", 4);
    private static final int THREADS = 8;
    private static final int PROCESSES = 4;
    private static final Map<String, String> OPTIONS = Map.of("threads", "1");

    @TempDir
    Path folder;

    /** A process says when it is ready, starts when its input ends, and prints the rows that were acknowledged. */
    public static void main(String[] arguments) throws SQLException, IOException {
        try (var warehouse = new Warehouse(Path.of(arguments[0]), OPTIONS)) {
            System.out.println(warehouse.value("SELECT 'ready' FROM (SELECT count(*) FROM t)"));
            System.in.transferTo(OutputStream.nullOutputStream());
            write(warehouse, Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2]))
                    .forEach(System.out::println);
        }
    }

    @Test
    void noKeyIsDoubledAndNoAcknowledgedRowIsLost() throws Exception {
        ExecutorService pool = Executors.newCachedThreadPool();
        var processes = new ArrayList<Process>();
        Path lake = folder.resolve("warehouse");
        try (var warehouse = new Warehouse(lake, OPTIONS)) {
            warehouse.run(
                    "CREATE TABLE t (id INT PRIMARY KEY, writer INT); CREATE TABLE numbered (id BIGINT GENERATED ALWAYS AS IDENTITY, writer INT)");
            for (int writer = THREADS; writer < THREADS + PROCESSES; writer++) {
                processes.add(Child.start(CrowdedKeysTest.class, folder.resolve("scratch"), lake, writer, ROUNDS));
            }
            for (Process process : processes) {
                assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("ready");
            }
            for (Process process : processes) {
                process.getOutputStream().close();
            }
            List<Future<List<String>>> threads = IntStream.range(0, THREADS)
                    .mapToObj(writer -> pool.submit(() -> {
                        try (var own = new Warehouse(lake, OPTIONS)) {
                            return write(own, writer, ROUNDS);
                        }
                    }))
                    .toList();
            var acknowledged = new ArrayList<String>();
            for (Future<List<String>> thread : threads) {
                acknowledged.addAll(thread.get());
            }
            for (Process process : processes) {
                acknowledged.addAll(process.inputReader(UTF_8).lines().toList());
                assertThat(process.waitFor()).isZero();
            }
            assertThat(warehouse.rows("SELECT 't', * FROM t UNION ALL SELECT 'numbered', * FROM numbered"))
                    .containsExactlyInAnyOrderElementsOf(acknowledged);
            assertThat(warehouse.rows("SELECT id FROM t"))
                    .doesNotHaveDuplicates()
                    .hasSizeGreaterThan(ROUNDS);
            assertThat(warehouse.rows("SELECT id FROM numbered"))
                    .doesNotHaveDuplicates()
                    .hasSize((THREADS + PROCESSES) * ROUNDS);
        } finally {
            pool.shutdownNow();
            processes.forEach(Process::destroyForcibly);
        }
    }

    /** Each statement has two keys of a few that all writers try in that round: alone, in a transaction, or with ON CONFLICT. */
    private static List<String> write(Warehouse warehouse, int writer, int rounds) throws SQLException {
        var random = new Random(writer);
        var acknowledged = new ArrayList<String>();
        for (int round = 0; round < rounds; round++) {
            int way = random.nextInt(3);
            int key = 16 * round + random.nextInt(8);
            String insert = "INSERT INTO t VALUES (%d, %d), (%d, %2$d) %s RETURNING 't', *"
                    .formatted(key, writer, key + 1 + random.nextInt(7), way == 2 ? "ON CONFLICT DO NOTHING" : "");
            warehouse.connection().setAutoCommit(way != 1);
            try {
                List<String> rows = warehouse.rows(insert);
                warehouse.connection().setAutoCommit(true);
                acknowledged.addAll(rows);
            } catch (SQLException e) {
                if (way == 2 || !"23505".equals(e.getSQLState())) {
                    throw e;
                }
            }
            warehouse.connection().setAutoCommit(true);
            acknowledged.addAll(warehouse.rows(
                    "INSERT INTO numbered (writer) VALUES (%d) RETURNING 'numbered', *".formatted(writer)));
        }
        return acknowledged;
    }
}
