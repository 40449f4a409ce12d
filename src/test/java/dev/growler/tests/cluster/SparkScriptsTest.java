package dev.growler.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.common.SqlState;
import dev.growler.tests.sqllogic.Scripts;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every SQL script holds on Spark, with a task for each file. */
@Tag("peers")
@Tag("slow")
class SparkScriptsTest {
    @Test
    void theScriptsGiveTheSameAnswers(@TempDir Path home) throws Exception {
        List<Path> scripts = Scripts.chosen();
        var arguments = new ArrayList<>(List.of(
                "--conf",
                "spark.log.level=WARN",
                "--class",
                ScriptsOnSpark.class.getName(),
                Submission.JAR.toString()));
        scripts.forEach(script -> arguments.add(script.toString()));

        try (var run = new Submission(
                home,
                List.of(Submission.JAR.toString(), placeOf(ScriptsOnSpark.class), placeOf(SqlState.class)),
                arguments)) {
            assertThat(run.finish(0)).isEqualTo((ScriptsOnSpark.PASSED + "\n").repeat(scripts.size()));
            assertThat(run.events("TaskEnd").stream()
                            .map(task -> task.at("/Task Info/Executor ID").asText())
                            .distinct())
                    .containsExactlyInAnyOrder("0", "1");
        }
    }

    private static String placeOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }
}
