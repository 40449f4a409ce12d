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
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Threads and processes write while upkeep runs. {@code -Dcrowd.rounds} says how much each does. */
@Tag("long")
public class CrowdTest {
    private static final int ROUNDS = Integer.getInteger("crowd.rounds", 2);
    private static final int THREADS = 8;
    private static final int PROCESSES = 4;
    private static final int WRITERS = THREADS + PROCESSES;
    private static final Map<String, String> OPTIONS = Map.of("threads", "1");

    @TempDir
    Path folder;

    /** A process says when it is ready, and starts when its input ends. */
    public static void main(String[] arguments) throws SQLException, IOException {
        try (var warehouse = new Warehouse(Path.of(arguments[0]), OPTIONS)) {
            System.out.println(warehouse.value("SELECT 'ready' FROM counter"));
            System.in.transferTo(OutputStream.nullOutputStream());
            write(warehouse, Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2]));
        }
    }

    @Test
    void nothingIsLostDoubledOrBroughtBack() throws Exception {
        ExecutorService pool = Executors.newCachedThreadPool();
        var processes = new ArrayList<Process>();
        try (var warehouse = new Warehouse(folder.resolve("warehouse"), OPTIONS)) {
            // With no retention, VACUUM deletes files under the writers' feet.
            warehouse.run("""
                    CREATE TABLE counter TBLPROPERTIES ('history.expire.max-snapshot-age-ms' = '1')
                    AS FROM (VALUES (0, 0)) v(id, n);
                    CREATE TABLE notes (writer INT);
                    CREATE TABLE log (writer INT, round INT, kept BOOLEAN)
                    TBLPROPERTIES ('history.expire.max-snapshot-age-ms' = '1')
                    """);
            for (int writer = THREADS; writer < WRITERS; writer++) {
                processes.add(Child.start(
                        CrowdTest.class, folder.resolve("scratch"), folder.resolve("warehouse"), writer, ROUNDS));
            }
            for (Process process : processes) {
                assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("ready");
            }
            for (Process process : processes) {
                process.getOutputStream().close();
            }
            List<Future<Void>> threads = IntStream.range(0, THREADS)
                    .mapToObj(writer -> pool.submit(() -> writeInThread(writer)))
                    .toList();
            do {
                warehouse.run("OPTIMIZE log; VACUUM log; OPTIMIZE counter; VACUUM counter");
            } while (!threads.stream().allMatch(Future::isDone)
                    || processes.stream().anyMatch(Process::isAlive));

            for (Future<Void> thread : threads) {
                thread.get();
            }
            for (Process process : processes) {
                assertThat(process.inputReader(UTF_8).lines()).isEmpty();
                assertThat(process.exitValue()).isZero();
            }
            int rounds = WRITERS * ROUNDS;
            assertThat(warehouse.rows("SELECT n FROM counter")).containsExactly(String.valueOf(rounds));
            assertThat(warehouse.value("SELECT count(*), count(DISTINCT (writer, round)), bool_and(kept) FROM log"))
                    .isEqualTo("%d %d true".formatted(rounds, rounds));
            // Only automatic upkeep has compacted this table.
            assertThat(
                            warehouse.value(
                                    "SELECT count(*), (SELECT count(summary['growler.upkeep']) > 0 FROM main.notes.snapshots) FROM notes"))
                    .isEqualTo(rounds + " true");
            warehouse.run("CHECK TABLE counter; CHECK TABLE log; CHECK TABLE notes");
        } finally {
            pool.shutdownNow();
            processes.forEach(Process::destroyForcibly);
        }
    }

    private Void writeInThread(int writer) throws SQLException {
        try (var warehouse = new Warehouse(folder.resolve("warehouse"), OPTIONS)) {
            write(warehouse, writer, ROUNDS);
            return null;
        }
    }

    private static void write(Warehouse warehouse, int writer, int rounds) throws SQLException {
        for (int round = 0; round < rounds; round++) {
            warehouse.run("""
                    INSERT INTO log VALUES (%d, %d, true), (%d, %d, false);
                    UPDATE counter SET n = n + 1;
                    INSERT INTO notes VALUES (%d);
                    DELETE FROM log WHERE writer = %d AND NOT kept
                    """.formatted(writer, round, writer, round, writer, writer));
        }
    }
}
