package dev.growler.tests.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A connection keeps the metadata that it writes, and merges manifests by rules that the table does not show. */
@Tag("long")
class ManyCommitsTest {
    @Test
    void theWriterSeesWhatANewConnectionReads(@TempDir Path folder) throws Exception {
        try (var writer = new Warehouse(folder)) {
            writer.run("CREATE TABLE t (n INT) TBLPROPERTIES ('growler.upkeep' = 'off')");
            for (int n = 0; n < 40; n++) {
                writer.run("INSERT INTO t VALUES (%d)".formatted(n));
            }
            writer.run(
                    "BEGIN; DELETE FROM t WHERE n = 0; ALTER TABLE t ADD COLUMN m INT; INSERT INTO t VALUES (0, 0); COMMIT");
            try (var reader = new Warehouse(folder)) {
                for (String query : List.of(
                        "FROM main.t.metadata_log_entries", "FROM main.t.history", "SHOW CREATE TABLE t", "FROM t")) {
                    assertThat(writer.rows(query)).as(query).isEqualTo(reader.rows(query));
                }
                assertThat(reader.value(
                                "SELECT count(DISTINCT n), (SELECT count(*) < 32 FROM main.t.manifests) FROM t"))
                        .isEqualTo("40 true");
                assertThat(reader.rows("SHOW TBLPROPERTIES t"))
                        .noneMatch(property -> property.contains("commit.manifest"));
                reader.run("INSERT INTO t VALUES (40, 0)");
            }
            assertThat(writer.value("SELECT max(n) FROM t")).isEqualTo("40");
        }
    }

    @Test
    void rewritingManifestsKeepsThemSmall(@TempDir Path folder) throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("CREATE TABLE t PARTITIONED BY (n) AS SELECT range AS n, %s FROM range(300)"
                    .formatted(IntStream.range(0, 60)
                            .mapToObj("md5(range || '-%1$d') AS c%1$d"::formatted)
                            .collect(joining(", "))));
            warehouse.run("CALL rewrite_manifests('t')");
            assertThat(warehouse.value("SELECT count(*) > 1, max(length) < 256 << 10 FROM main.t.manifests"))
                    .isEqualTo("true true");
        }
    }
}
