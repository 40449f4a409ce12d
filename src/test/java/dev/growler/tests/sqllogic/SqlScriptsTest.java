package dev.growler.tests.sqllogic;
import dev.growler.tests.cluster.LoopbackCluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Runs every script, or with {@code -Dscript=text} those whose path holds the text, each on a new warehouse. {@code -Dprofile=text} chooses among the profiles. */
@Execution(ExecutionMode.CONCURRENT)
class SqlScriptsTest {
    private static final Path SCRIPTS = Path.of("sql").toAbsolutePath();
    private static final List<Profile> PROFILES = List.of(
            Profile.DEFAULT,
            new Profile("version 2, copy-on-write", tables(2, "copy-on-write")),
            new Profile("version 3, merge-on-read", tables(3, "merge-on-read")),
            new Profile("version 3, copy-on-write", tables(3, "copy-on-write")),
            new Profile("pruning off, one thread", Map.of("pruning", "false", "threads", "1")),
new Profile("cluster", new LoopbackCluster().properties()));

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicContainer> scripts() throws IOException {
        List<Path> scripts = find(System.getProperty("script", ""));
        return PROFILES.stream().filter(profile -> profile.name().contains(System.getProperty("profile", "")))
                .map(profile ->
                        dynamicContainer(profile.name(), scripts.stream().map(script -> test(script, profile))));
    }

    private static Map<String, String> tables(int version, String mode) {
        return Map.of(
                "table-default.format-version", String.valueOf(version),
                "table-default.write.delete.mode", mode,
                "table-default.write.update.mode", mode,
                "table-default.write.merge.mode", mode);
    }

    private DynamicTest test(Path script, Profile profile) {
        return dynamicTest(name(script), script.toUri(), () -> {
            Path warehouse = Files.createTempDirectory(folder, "run").resolve("warehouse");
            assertTimeoutPreemptively(Duration.ofMinutes(3), () -> new ScriptRunner(script, warehouse, profile).run());
        });
    }

    private static List<Path> find(String filter) throws IOException {
        try (Stream<Path> paths = Files.walk(SCRIPTS)) {
            List<Path> scripts = paths.filter(
                            path -> name(path).endsWith(".test") && name(path).contains(filter))
                    .sorted()
                    .toList();
            assertThat(scripts).as("scripts whose path holds '%s'", filter).isNotEmpty();
            return scripts;
        }
    }

    private static String name(Path script) {
        return SCRIPTS.relativize(script).toString();
    }
}
