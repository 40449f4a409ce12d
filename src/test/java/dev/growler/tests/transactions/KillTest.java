package dev.growler.tests.transactions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.catalog.storage.Disk;
import dev.growler.tests.Child;
import dev.growler.tests.Warehouse;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills a process that moves amounts between two tables. {@code -Dkills} says how often. */
public class KillTest {
    private static final int KILLS = Integer.getInteger("kills", 3);
    private static final int LONGEST_LIFE_MILLIS = 600;

    @TempDir
    Path folder;

    /** Each transfer adds a numbered row to one table and changes the other's only row. */
    public static void main(String[] arguments) throws SQLException {
        try (var warehouse = new Warehouse(Path.of(arguments[0]))) {
            for (int transfer = Integer.parseInt(arguments[1]); ; transfer++) {
                warehouse.run("BEGIN; UPDATE savings SET amount = amount - %d; INSERT INTO received VALUES (%d); COMMIT"
                        .formatted(transfer, transfer));
                System.out.println(transfer);
            }
        }
    }

    @Test
    void theTotalHoldsAndNoAcknowledgedCommitIsLost() throws Exception {
        var random = new SplittableRandom(Long.getLong("kills.seed", 1));
        try (var warehouse = new Warehouse(folder.resolve("warehouse"))) {
            warehouse.run(
                    "CREATE TABLE savings AS SELECT 1000000000::BIGINT AS amount; CREATE TABLE received (amount INT)");
            int done = 0;
            for (int kill = 0; kill < KILLS; kill++) {
                int acknowledged = runAndKill(done + 1, random.nextInt(LONGEST_LIFE_MILLIS));
                done = Integer.parseInt(warehouse.value("SELECT count(*) FROM received"));

                assertThat(done).as("transfers after kill %d", kill).isBetween(acknowledged, acknowledged + 1);
                assertThat(
                                warehouse.value(
                                        "SELECT (FROM savings) + sum(amount), count(DISTINCT amount), max(amount) FROM received"))
                        .isEqualTo("1000000000 %d %d".formatted(done, done));
                warehouse.run("CHECK TABLE savings; CHECK TABLE received");
                if (kill % 10 == 9) {
                    // A long run would otherwise slow down as its history grows.
                    warehouse.run(
                            "OPTIMIZE received; CALL expire_snapshots('received', now()); CALL expire_snapshots('savings', now())");
                }
            }
        }
    }

    /** Gives the last transfer that the process reported. Its life is counted from the first. */
    private int runAndKill(int first, int millis) throws IOException, InterruptedException {
        Process process = Child.start(KillTest.class, folder.resolve("scratch"), folder.resolve("warehouse"), first);
        try (BufferedReader reports = process.inputReader(UTF_8)) {
            assertThat(reports.readLine()).isEqualTo(String.valueOf(first));
            Thread.sleep(millis);
            // Process.destroyForcibly would also close the pipe, with the last reports in it.
            process.toHandle().destroyForcibly();
            return reports.lines().mapToInt(Integer::parseInt).max().orElse(first);
        } finally {
            process.destroyForcibly().waitFor();
            Disk.discard(folder.resolve("scratch"));
        }
    }
}
