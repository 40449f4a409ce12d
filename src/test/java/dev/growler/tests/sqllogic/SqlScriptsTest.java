package dev.growler.tests.sqllogic;

import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.growler.tests.cluster.LoopbackCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Runs each of the {@link Scripts} on a new warehouse, under the default profile and one of the others. {@code
 * -Dprofile=text} chooses the profiles whose name holds the text instead, and {@code -Dprofile=all} every one.
 */
@Execution(ExecutionMode.CONCURRENT)
class SqlScriptsTest {

    private static final List<Profile> PROFILES = List.of(
            Profile.DEFAULT,
            new Profile("version 2, copy-on-write", tables(2, "copy-on-write")),
            new Profile("version 3, merge-on-read", tables(3, "merge-on-read")),
            new Profile("version 3, copy-on-write", tables(3, "copy-on-write")),
            new Profile("pruning off, one thread", Map.of("pruning", "false", "threads", "1")),
            new Profile("everything decoded", Map.of("decoded.rereads", "0", "cache.tables", "0"), true),
            new Profile(
                    "tiny caches",
                    Map.of("decoded.rereads", "0", "decoded.size", "1MB", "cache.tables", "1", "cache.plans", "1"),
                    true),
            new Profile("cluster", new LoopbackCluster().properties()));

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicContainer> scripts() throws IOException {
        List<Path> scripts = Scripts.chosen();
        return PROFILES.stream()
                .map(profile -> dynamicContainer(
                        profile.name(),
                        scripts.stream()
                                .filter(script -> runsUnder(script, profile))
                                .map(script -> test(script, profile))));
    }

    @TestFactory
    @Tag("long")
    Stream<DynamicTest> scriptsThroughTheServer() throws IOException {
        String chosen = System.getProperty("profile", "");
        return Scripts.chosen().stream()
                .filter(script -> chosen.equals("all") || Profile.SERVED.name().contains(chosen))
                .map(script -> test(script, Profile.SERVED));
    }

    private static boolean runsUnder(Path script, Profile profile) {
        String chosen = System.getProperty("profile", "");
        if (!chosen.isEmpty()) {
            return chosen.equals("all") || profile.name().contains(chosen);
        }
        int other = 1 + Math.floorMod(Scripts.name(script).hashCode(), PROFILES.size() - 1);
        return profile.equals(Profile.DEFAULT) || profile.equals(PROFILES.get(other));
    }

    private static Map<String, String> tables(int version, String mode) {
        return Map.of(
                "table-default.format-version", String.valueOf(version),
                "table-default.write.delete.mode", mode,
                "table-default.write.update.mode", mode,
                "table-default.write.merge.mode", mode);
    }

    private DynamicTest test(Path script, Profile profile) {
        return dynamicTest(Scripts.name(script), script.toUri(), () -> {
            Path warehouse = Files.createTempDirectory(folder, "run").resolve("warehouse");
            assertTimeoutPreemptively(Duration.ofMinutes(3), () -> new ScriptRunner(script, warehouse, profile).run());
        });
    }
}
