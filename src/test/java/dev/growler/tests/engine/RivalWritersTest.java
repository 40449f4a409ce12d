package dev.growler.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RivalWritersTest {
    private static final int WRITERS = 3;
    private static final int ROUNDS = 6;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"merge-on-read", "copy-on-write"})
    void nothingIsLostOrDoubled(String mode) throws Exception {
        Callable<Void> writer = () -> {
            try (var warehouse = new Warehouse(folder, Map.of("table-default.write.merge.mode", mode))) {
                warehouse.run(
                        "CREATE TABLE IF NOT EXISTS counters (id INT, n INT); CREATE TABLE IF NOT EXISTS log (round INT)");
                for (int round = 0; round < ROUNDS; round++) {
                    warehouse.run("""
                            MERGE INTO counters c USING (SELECT 1 AS id) s ON c.id = s.id
                            WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (1, 1);
                            INSERT INTO log VALUES (%d)
                            """.formatted(round));
                }
            }
            return null;
        };
        ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
        try {
            for (Future<Void> done : threads.invokeAll(Collections.nCopies(WRITERS, writer))) {
                done.get();
            }
        } finally {
            threads.shutdownNow();
        }

        try (var warehouse = new Warehouse(folder)) {
            assertThat(warehouse.rows("FROM counters")).containsExactly("1 " + WRITERS * ROUNDS);
            assertThat(warehouse.value("SELECT count(*) FROM log")).isEqualTo(String.valueOf(WRITERS * ROUNDS));
        }
    }
}
