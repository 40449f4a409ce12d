package dev.growler.tests.pruning;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.storage.LocalPaths;
import dev.growler.tests.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the manifests alone must answer, and what they must not. */
class CountsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void countingOpensNoDataFile(int version) throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("""
CREATE TABLE t PARTITIONED BY (part) WITH ('format-version' = '%d') AS SELECT range AS id, range // 10 AS part FROM range(30);
DELETE FROM t WHERE id IN (1, 11); DELETE FROM t WHERE id = 2; CREATE VIEW v AS SELECT id FROM t
""".formatted(version));
            for (String file : warehouse.rows("SELECT file_path FROM main.t.data_files")) {
                Files.delete(LocalPaths.path(file));
            }
            assertThat(warehouse.value("SELECT count(*), (SELECT count(1) + 1 FROM v) FROM t"))
                    .isEqualTo("27 28");
            assertThat(warehouse.value("SELECT count(*) FROM (FROM v UNION ALL FROM v)"))
                    .isEqualTo("54");
            assertThat(String.join("\n", warehouse.rows("EXPLAIN SELECT count(*) FROM t")))
                    .contains("files: 0 of 3");
        }
    }

    @Test
    void anyOtherUseReadsTheRows() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run(
                    "CREATE TEMP TABLE model AS SELECT nullif(range, 0) AS id, [1, 2] AS l FROM range(6); CREATE TABLE t AS FROM model");
            for (String query : new String[] {
                "SELECT count(id) FROM $",
                "SELECT count(1), count(NULL), sum(2) FROM $",
                "SELECT count(*) FROM (FROM $ UNION FROM $)",
                "SELECT count(*) FROM (FROM $ UNION ALL FROM $ WHERE id > 2)",
                "SELECT count(*) FROM (FROM $ INTERSECT ALL FROM $ WHERE id > 2)",
                "SELECT first(1 ORDER BY id), list(1 ORDER BY id) FROM $",
                "SELECT count(*), (SELECT count(*) FROM unnest((SELECT list(id) FROM $ WHERE id > 1))) FROM $",
                "SELECT count(*), (SELECT count(*) FROM range((SELECT max(id) FROM $))) FROM $",
                "SELECT count(*) FILTER (id > 3) FROM $",
                "SELECT count(*), max(id) FROM $",
                "SELECT count(*), (SELECT max(id) FROM $) FROM $",
                "SELECT count(*) FROM $ GROUP BY id > 3 ORDER BY 1",
                "SELECT count(*) FROM (SELECT DISTINCT id FROM $)",
                "SELECT count(*) FROM (SELECT unnest(l) FROM $)",
                "WITH c AS MATERIALIZED (FROM $) SELECT count(*), (SELECT min(id) FROM c) FROM c",
                "SELECT id, (SELECT count(*) FROM $ b WHERE b.id < a.id) FROM $ a ORDER BY 1"
            }) {
                assertThat(warehouse.rows(query.replace("$", "t")))
                        .as(query)
                        .isEqualTo(warehouse.rows(query.replace("$", "model")));
            }
        }
    }

    @Test
    void aPointQueryOpensFewManifests() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            // A table with few bounds would be listed whole.
            warehouse.run("CREATE TABLE t (part INT, %s) PARTITIONED BY (part)"
                    .formatted(IntStream.range(0, 200)
                            .mapToObj(i -> "c" + i + " INT")
                            .collect(joining(", "))));
            warehouse.run("INSERT INTO t (part) FROM range(100, 200)");
            for (int part = 0; part < 8; part++) {
                warehouse.run("INSERT INTO t (part) SELECT %d FROM range(1)".formatted(part));
            }
            for (String file : warehouse.rows(
                    "SELECT path FROM main.t.manifests WHERE partition_summaries[1].lower_bound <> '7'")) {
                Files.delete(LocalPaths.path(file));
            }
            assertThat(warehouse.rows("SELECT part FROM t WHERE part = 7")).containsExactly("7");
        }
    }

    @Test
    void aListingIsForgottenWithItsMetadata() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("CREATE TABLE t AS SELECT 1 AS id");
            assertThat(warehouse.value("FROM t")).isEqualTo("1");
            Files.delete(LocalPaths.path(warehouse.value("SELECT path FROM main.t.manifests")));
            try (var other = new Warehouse(folder)) {
                assertThatThrownBy(() -> other.rows("FROM t")).hasMessageContaining("Cannot read table");
            }
            assertThatThrownBy(() -> warehouse.run("CHECK TABLE t")).hasMessageContaining("-m0.avro");
            assertThatThrownBy(() -> warehouse.rows("FROM t")).hasMessageContaining("Cannot read table");
        }
    }

    @Test
    void theOptimiserIsToldHowManyRowsThereAre() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("CREATE TABLE t AS SELECT 0::BIGINT AS id; INSERT INTO t FROM range(54320)");
            assertThat(String.join("\n", warehouse.rows("EXPLAIN FROM t"))).contains("~54,320 rows");
        }
    }
}
