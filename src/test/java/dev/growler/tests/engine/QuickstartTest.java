package dev.growler.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuickstartTest {
    @TempDir
    Path folder;

    @Test
    void givesTheSameAnswerTwice() throws Exception {
        Path root = Path.of("../..").toRealPath();
        String script = Files.readString(root.resolve("examples/quickstart.sql"));
        for (int run = 0; run < 2; run++) {
            try (var warehouse = new Warehouse(folder, Map.of("file_search_path", root.toString()))) {
                assertThat(warehouse.rows(script))
                        .containsExactly(
                                "2026-01 shipped 3 478.50",
                                "2026-02 open 1 95.25",
                                "2026-02 shipped 1 72.30",
                                "2026-03 open 3 708.40");
            }
        }
    }
}
