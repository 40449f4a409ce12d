package dev.growler.tests.cluster;

import dev.growler.spark.SparkCluster;
import dev.growler.tests.sqllogic.Profile;
import dev.growler.tests.sqllogic.ScriptRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;

/** A Spark application that runs the scripts that it is given through JDBC, and prints how each went. */
public final class ScriptsOnSpark {
    static final String PASSED = "passed";

    private ScriptsOnSpark() {}

    public static void main(String[] scripts) {
        SparkCluster.offer();
        var profile = new Profile("Spark", Map.of("cluster", "spark", "cluster.task_size", "0"));
        Stream.of(scripts).parallel().forEach(script -> {
            try {
                new ScriptRunner(
                                Path.of(script),
                                Files.createTempDirectory("run").resolve("warehouse"),
                                profile)
                        .run();
                System.out.println(PASSED);
            } catch (AssertionError | IOException | SQLException e) {
                System.out.println(e);
            }
        });
    }
}
