package dev.growler.tests.catalogs;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.growler.tests.Program;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Servers that accept connections and never answer. With the libraries' own time-outs, each takes minutes to fail. */
@Tag("peers")
@Tag("slow")
@Timeout(value = 70, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SilentServerTest {
    private static final String S3 =
            " s3.endpoint=http://@ s3.access-key-id=a s3.secret-access-key=secret s3.region=us-east-1";

    private static final List<String> SETTINGS = List.of(
            "target=http://@",
            "target=postgresql://ann@@/lake",
            "target=mysql://ann@@/lake",
            "target=thrift://@ warehouse=s3://lake/x" + S3,
            "target=glue: glue.endpoint=http://@ glue.access-key-id=a glue.secret-access-key=secret warehouse=s3://lake/x"
                    + S3,
            "warehouse=s3://lake/x" + S3,
            "warehouse=gs://lake/x gcs.service.host=http://@ gcs.oauth2.token=secret gcs.project-id=p",
            "warehouse=abfss://lake@@/x adls.account-name=a adls.account-key=c2VjcmV0 adls.connection-string.@=http://@/a");

    /** They only wait, so all run at once. */
    @Test
    void eachCatalogAndStoreFails(@TempDir Path folder) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (var silent = new ServerSocket(0, 500, Program.LOOPBACK)) {
            String address = Program.HOST + ":" + silent.getLocalPort();
            var runs = new ArrayList<Future<?>>();
            for (String settings : SETTINGS) {
                var properties = new HashMap<>(
                        Map.of("target", folder.resolve("lake" + runs.size()).toString()));
                properties.putAll(
                        Splitter.on(' ').withKeyValueSeparator('=').split(settings.replaceAll("@(?!@)", address)));
                runs.add(threads.submit(() -> assertThatThrownBy(() -> createTable(properties), settings)
                        .hasMessageFindingMatch("(?i)timed? ?out|did not answer")));
            }
            for (Future<?> run : runs) {
                run.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    @Test
    void aSqlCatalogThatFallsSilentFails(@TempDir Path folder) throws Exception {
        try (Program postgresql = Servers.postgresql();
                var line = new Meter(postgresql.port);
                Client client = Client.of(Map.of(
                        "target",
                        line.uri().replace("http://", "postgresql://ann:p%40ss%2Fword@") + "/lake",
                        "warehouse",
                        folder.toString()))) {
            client.run("CREATE TABLE t AS SELECT 1 AS n");
            line.silent = true;
            assertThatThrownBy(() -> client.run("INSERT INTO t VALUES (2)"))
                    .hasMessageContaining("Cannot use the catalog");
        }
    }

    private static void createTable(Map<String, String> properties) throws SQLException {
        try (Client client = Client.of(properties)) {
            client.run("CREATE TABLE t AS SELECT 1 AS n");
        }
    }
}
