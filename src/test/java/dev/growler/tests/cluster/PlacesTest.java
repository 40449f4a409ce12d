package dev.growler.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** EXPLAIN says where each part runs. */
class PlacesTest {
    private static final String TABLES = """
            CREATE TABLE t PARTITIONED BY (part) AS SELECT range AS id, range % 3 AS part FROM range(3000);
            CREATE TABLE small AS SELECT 1 AS part, 'one' AS name""";

    private final LoopbackCluster cluster = new LoopbackCluster();

    @TempDir
    Path folder;

    @Test
    void eachPartHasItsPlace() throws SQLException {
        try (var lake = new Warehouse(folder, cluster.properties())) {
            lake.run(TABLES);

            assertThat(places(lake, "SELECT name, sum(id) FROM t JOIN small USING (part) GROUP BY name"))
                    .containsExactly(
                            "On the cluster: read main.t (…) in 3 tasks",
                            "Broadcast: main.small (…)",
                            "On the cluster: aggregate each task's rows",
                            "On the driver: combine the partial aggregates, and run the rest of the query");
            assertThat(places(lake, "UPDATE t SET id = 0 WHERE id % 2 = 0"))
                    .containsExactly(
                            "On the cluster: read main.t (…) in 3 tasks",
                            "On the cluster: bring each file's changes together, and apply them",
                            "On the cluster: bring each partition's rows together, and write them",
                            "On the driver: commit");
            assertThat(places(lake, "INSERT INTO t SELECT row_number() OVER (), part FROM t"))
                    .containsExactly(
                            "On the driver: it has a window function, so the driver reads all …",
                            "On the driver: write the files, and commit");
            assertThat(
                            places(
                                    lake,
                                    "MERGE INTO t USING small ON t.id = small.part WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (1, 1)"))
                    .startsWith(
                            "On the cluster: read main.t (…) in 2 tasks",
                            "Broadcast: the source (…)",
                            "On the cluster: find the source's new rows, from the keys that matched");
        }
    }

    @Test
    void smallWorkStaysOnTheDriver() throws SQLException {
        var options = new HashMap<>(cluster.properties());
        options.remove("cluster.task_size");
        try (var lake = new Warehouse(folder, options)) {
            lake.run(TABLES + "; UPDATE t SET id = 0; OPTIMIZE t; CHECK TABLE t; SELECT sum(id) FROM t");

            assertThat(cluster.takeStages()).isEmpty();
            assertThat(places(lake, "SELECT sum(id) FROM t"))
                    .containsExactly("On the driver: it reads no more than cluster.task_size");
        }
    }

    private static List<String> places(Warehouse lake, String statement) throws SQLException {
        return lake.rows("EXPLAIN " + statement).stream()
                .filter(line -> line.matches("(On the|Broadcast).*"))
                .map(line -> line.replaceAll("[\\d.]+ ?[kKM]?i?B\\b|\\d+ bytes", "…"))
                .toList();
    }
}
