package dev.growler.tests.loading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the SQL of docs/loading.md from top to bottom. Its ASSERTs say what each recipe must give. */
class ManualTest {
    private static final Pattern BLOCK = Pattern.compile("```sql\n(.*?)```", Pattern.DOTALL);

    @TempDir
    Path folder;

    @Test
    void everyExampleRuns() throws Exception {
        Path root = Path.of("../..").toRealPath();
        List<String> examples = BLOCK.matcher(Files.readString(root.resolve("docs/loading.md")))
                .results()
                .map(block -> block.group(1))
                .toList();

        assertThat(examples).isNotEmpty().allMatch(example -> example.contains("ASSERT"));
        try (var warehouse = new Warehouse(
                folder,
                Map.of("file_search_path", root.resolve("examples/loading").toString()))) {
            for (String example : examples) {
                warehouse.run(example);
            }
        }
    }
}
