package dev.growler.tests.transactions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.catalog.storage.Disk;
import dev.growler.tests.Child;
import dev.growler.tests.Warehouse;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills a process that moves amounts between two tables. {@code -Dkills} says how often. */
@Tag("long")
public class KillTest {
    private static final int KILLS = Integer.getInteger("kills", 3);
    private static final int LONGEST_LIFE_MILLIS = 600;

    /** So many transfers are sure to bring a round of automatic upkeep. */
    private static final int LEAST_TRANSFERS = 9;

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
                assertThat(warehouse.value("SELECT count(summary['growler.upkeep']) > 0 FROM main.received.snapshots"))
                        .isEqualTo("true");
                // The dead transaction's leases would keep upkeep away for an hour.
                for (Path file : warehouse.contents()) {
                    if (file.getParent().endsWith("_claims")) {
                        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
                    }
                }
                if (kill % 10 == 9) {
                    // A long run would otherwise slow down as its history grows.
                    warehouse.run(
                            "OPTIMIZE received; CALL expire_snapshots('received', now()); CALL expire_snapshots('savings', now())");
                }
            }
        }
    }

    @Tag("peers")
    @Test
    void aKillDuringUpkeepLosesNoRowAndTheNextRoundDoesTheWork() throws Exception {
        String state = "SELECT count(*), sum(id), (SELECT count(*) FROM main.t.data_files) FROM t";
        String setup = "CREATE TABLE t (id INT) TBLPROPERTIES ('history.expire.max-snapshot-age-ms' = '1');"
                + "INSERT INTO t VALUES (1);".repeat(7);
        var states = new ArrayList<String>();
        for (Path killed : KilledStatement.atManySteps(folder, setup, "INSERT INTO t VALUES (10)")) {
            try (var warehouse = new Warehouse(killed, Map.of("threads", "1"))) {
                String found = warehouse.value(state);
                states.add(found);
                warehouse.run("INSERT INTO t VALUES (0);".repeat(8) + "CHECK TABLE t");
                assertThat(warehouse.value("SELECT sum(id) FROM t")).isEqualTo(found.startsWith("7") ? "7" : "17");
                assertThat(Integer.valueOf(warehouse.value("SELECT count(*) FROM main.t.data_files")))
                        .isLessThan(8);
            }
        }
        assertThat(states.stream().distinct())
                .as("before the commit, before its compaction, and after")
                .containsExactly("7 7 7", "8 17 8", "8 17 1");
    }

    /** Gives the last transfer that the process reported. Its life is counted from the least that it must make. */
    private int runAndKill(int first, int millis) throws IOException, InterruptedException {
        Process process = Child.start(KillTest.class, folder.resolve("scratch"), folder.resolve("warehouse"), first);
        try (BufferedReader reports = process.inputReader(UTF_8)) {
            for (int transfer = first; transfer < first + LEAST_TRANSFERS; transfer++) {
                assertThat(reports.readLine()).isEqualTo(String.valueOf(transfer));
            }
            Thread.sleep(millis);
            // Process.destroyForcibly would also close the pipe, with the last reports in it.
            process.toHandle().destroyForcibly();
            return reports.lines().mapToInt(Integer::parseInt).max().orElse(first + LEAST_TRANSFERS - 1);
        } finally {
            process.destroyForcibly().waitFor();
            Disk.discard(folder.resolve("scratch"));
        }
    }
}
