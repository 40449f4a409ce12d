package dev.growler.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Warehouse;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark and we write to one table at the same time. */
class SparkRivalTest extends TurnsTest {
    private static final int SPARK_ROUNDS = 5;
    private static final int WRITERS = 4;

    @ParameterizedTest
    @CsvSource({"2, copy-on-write", "3, merge-on-read"})
    void noUpdateIsLost(int version, String mode) throws Exception {
        lake.run("CREATE TABLE t (id INT, n INT) %s; INSERT INTO t VALUES (0, 0)".formatted(properties(version, mode)));
        var sparks = new FutureTask<Integer>(this::runSpark);
        new Thread(sparks).start();
        int ours = 0;
        while (!sparks.isDone()) {
            lake.run("UPDATE t SET n = n + 1 WHERE id = 0; INSERT INTO t VALUES (1, 1)");
            ours++;
            // Spark gives up on a conflict, so it needs gaps to get through.
            Thread.sleep(150L * (ours % 8));
        }

        lake.run("CREATE TEMP TABLE model (id INT, n INT); INSERT INTO model VALUES (0, %d)"
                .formatted(ours + sparks.get()));
        lake.run("INSERT INTO model SELECT 1, 1 FROM range(%d) UNION ALL SELECT 2, 1 FROM range(%d)"
                .formatted(ours, SPARK_ROUNDS));
        lake.assertRows("t", "model", spark);
    }

    @Test
    @Tag("slow")
    void upkeepBesideSparksInsertsLosesNoRow() throws Exception {
        // Spark's four tries are too few beside a writer that never pauses for long.
        lake.run("CREATE TABLE t (id INT, n INT) WITH (extra_properties = MAP {'commit.retry.num-retries': '50'})");
        lake.run("CREATE TEMP TABLE model (id INT, n INT)");
        var sparks = new FutureTask<>(() -> {
            for (int round = 0; round < SPARK_ROUNDS; round++) {
                spark.sql(lake, "INSERT INTO t VALUES (2, 1)");
            }
            return SPARK_ROUNDS;
        });
        new Thread(sparks).start();
        var crowd = new ArrayList<FutureTask<Integer>>();
        for (int writer = 0; writer < WRITERS; writer++) {
            crowd.add(new FutureTask<>(() -> insertUntil(sparks)));
            new Thread(crowd.get(writer)).start();
        }
        for (FutureTask<Integer> writer : crowd) {
            lake.run("INSERT INTO model SELECT 1, 1 FROM range(%d)".formatted(writer.get()));
        }
        lake.run("INSERT INTO model SELECT 2, 1 FROM range(%d)".formatted(sparks.get()));
        assertThat(lake.query("SELECT count(summary['growler.upkeep']) > 0 FROM main.t.snapshots"))
                .containsExactly("true");
        lake.assertRows("t", "model", spark);
        lake.assertRows("t", "model", python);
    }

    @Test
    void aTransactionConflictsWithSparksUpdate() throws Exception {
        lake.run("CREATE TABLE t AS SELECT 0 AS n; BEGIN; INSERT INTO t VALUES (5); UPDATE t SET n = n + 1");
        spark.sql(lake, "UPDATE t SET n = n + 100");

        assertThatThrownBy(() -> lake.run("COMMIT")).hasMessageContaining("another writer");
        assertThat(lake.query("FROM t")).containsExactly("100");
    }

    /** Gives the number of rows that it inserted. */
    private int insertUntil(Future<?> end) throws SQLException, InterruptedException {
        try (var warehouse = new Warehouse(lake.folder(), Map.of("threads", "1"))) {
            int rows = 0;
            while (rows < 8 || !end.isDone()) {
                warehouse.run("INSERT INTO t VALUES (1, 1)");
                rows++;
                Thread.sleep(end.isDone() ? 0 : 150L * WRITERS * (rows % 4));
            }
            return rows;
        }
    }

    /** Gives the number of its updates that were committed. */
    private int runSpark() throws IOException {
        int updates = 0;
        for (int round = 0; round < SPARK_ROUNDS; round++) {
            spark.sql(lake, "INSERT INTO t VALUES (2, 1)");
            try {
                spark.sql(lake, "UPDATE t SET n = n + 1 WHERE id = 0");
                updates++;
            } catch (AssertionError e) {
                assertThat(e).hasMessageContaining("ValidationException");
            }
        }
        return updates;
    }
}
