package dev.growler.tests.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.catalog.storage.LocalPaths;
import dev.growler.tests.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A load that replaces one day must not need the files of any other. */
class LoadsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "merge_key = 'day'",
                "merge_key = 'day', primary_key = 'id', delete_by_primary_key = false",
                "destination_scope = (day = DATE '2024-01-08'), primary_key = 'id'"
            })
    void oneDayIsReplacedWithoutTheOthers(String options) throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            // Every day has the same ids, so their bounds rule nothing out.
            warehouse.run(
                    "CREATE TABLE t PARTITIONED BY (day) AS SELECT range % 3 AS id, DATE '2024-01-01' + (range // 3)::INT AS day FROM range(30)");
            for (String other :
                    warehouse.rows("SELECT file_path FROM \"t$files\" WHERE partition.day <> '2024-01-08'")) {
                Files.delete(LocalPaths.path(other));
            }

            assertThat(warehouse.value(
                            "COPY INTO t FROM (SELECT 1 AS id, '2024-01-08' AS day) WITH (mode = 'delete-insert', %s)"
                                    .formatted(options)))
                    .startsWith("main.t 0 0 1 0 3 0 ");
            assertThat(warehouse.value("SELECT sum(record_count) FROM \"t$files\""))
                    .isEqualTo("28");
        }
    }
}
