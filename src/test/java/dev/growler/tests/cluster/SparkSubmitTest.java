package dev.growler.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.Program;
import dev.growler.tests.Warehouse;
import dev.growler.tests.catalogs.Servers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar, as users submit it. */
@Tag("peers")
class SparkSubmitTest {
    @TempDir
    Path folder;

    @Test
    void executorsThatDieInMidWriteLoseNoRowAndDoubleNone() throws Exception {
        Path warehouse = folder.resolve("lake");
        try (var lake = new Warehouse(warehouse)) {
            lake.run("""
                    CREATE TABLE source PARTITIONED BY (bucket(8, id)) AS SELECT range AS id, md5(range::VARCHAR) AS text FROM range(400000);
                    CREATE TABLE t (id BIGINT, text VARCHAR) PARTITIONED BY (truncate(25000, id))""");
            try (var run = submit(
                    List.of(),
                    warehouse.toString(),
                    "--format",
                    "csv",
                    "--no-header",
                    "-c",
                    "INSERT INTO t FROM source; UPDATE t SET text = upper(text) WHERE id % 2 = 0; SELECT count(*) FROM t")) {
                Path data = warehouse.resolve("main/t/data");
                run.await(() -> parquetFiles(data) > 0);
                run.executors().get(0).destroyForcibly();
                run.await(
                        () -> lake.value("SELECT count(*) FROM \"t$snapshots\"").equals("1"));
                long inserted = parquetFiles(data);
                run.await(() -> parquetFiles(data) > inserted);
                run.executors().get(0).destroyForcibly();

                assertThat(run.finish(0)).endsWith("400000\n");
                assertThat(run.events("TaskEnd").stream()
                                .filter(task -> task.at("/Task End Reason/Reason")
                                        .asText()
                                        .equals("ExecutorLostFailure"))
                                .map(task -> task.at("/Task Info/Executor ID").asText())
                                .distinct())
                        .hasSize(2);
            }
            assertThat(lake.rows("SELECT operation FROM \"t$snapshots\" ORDER BY committed_at"))
                    .containsExactly("append", "overwrite");
            assertThat(lake.value("""
                    SELECT count(*), count(DISTINCT id), bool_and(text = if(id % 2 = 0, upper(md5(id::VARCHAR)), md5(id::VARCHAR))) FROM t""")).isEqualTo("400000 400000 true");
            lake.run("CHECK TABLE t");
        }
    }

    @Test
    void credentialsReachTasksOnlyEncryptedAndNoLog() throws Exception {
        try (Program minio = Servers.minio()) {
            var arguments = new ArrayList<>(List.of(
                    "sqlite:///" + folder.resolve("catalog.db"),
                    "--set",
                    "warehouse=s3://lake/tables",
                    "--format",
                    "csv",
                    "--no-header"));
            Servers.keys(minio).forEach((key, value) -> arguments.addAll(List.of("--set", key + "=" + value)));
            arguments.addAll(List.of("-c", """
                    CREATE TABLE a PARTITIONED BY (bucket(2, id)) AS SELECT range AS id FROM range(100);
                    CREATE TABLE b AS FROM a;
                    DELETE FROM b WHERE id % 2 = 1;
                    SELECT sum(id) FROM b;
                    INSERT INTO b SELECT error('no ' || id) FROM a"""));
            List<String> options = Stream.of(
                            "spark.authenticate=true",
                            "spark.authenticate.secret=shared",
                            "spark.network.crypto.enabled=true",
                            "spark.io.encryption.enabled=true",
                            "spark.log.level=INFO",
                            // Spark hides only what it recognises.
                            "spark.redaction.regex=nothing-at-all")
                    .flatMap(setting -> Stream.of("--conf", setting))
                    .toList();
            try (var run = submit(options, arguments.toArray(String[]::new))) {
                assertThat(run.finish(1)).endsWith("2450\n");
                assertThat(run.errors()).contains("<command>:5:1: no ");
                assertThat(run.events("StageCompleted").stream()
                                .map(stage -> stage.at("/Stage Info/Stage Name").asText()))
                        .contains("Read main.a", "Write files", "Apply changes");
                assertThat(run.logs())
                        .hasSize(7)
                        .allSatisfy(log -> assertThat(Files.readString(log))
                                .as(log.toString())
                                .doesNotContain(Servers.KEY, Servers.SECRET));
            }
            arguments.set(arguments.size() - 1, "INSERT INTO b FROM a");
            try (var run = submit(List.of(), arguments.toArray(String[]::new))) {
                run.finish(1);
                assertThat(run.errors()).contains("s3://lake, which Spark would send unencrypted");
            }
        }
    }

    private Submission submit(List<String> options, String... arguments) throws IOException {
        return new Submission(
                Files.createTempDirectory(folder, "spark"),
                List.of(),
                Stream.of(
                                options,
                                List.of(Submission.JAR.toString(), "--set", "cluster.task_size=0"),
                                List.of(arguments))
                        .flatMap(List::stream)
                        .toList());
    }

    private static long parquetFiles(Path data) throws IOException {
        if (!Files.exists(data)) {
            return 0;
        }
        try (Stream<Path> files = Files.walk(data)) {
            return files.filter(file -> file.toString().endsWith(".parquet")).count();
        } catch (UncheckedIOException e) {
            // A task has just renamed or deleted one.
            return parquetFiles(data);
        }
    }
}
