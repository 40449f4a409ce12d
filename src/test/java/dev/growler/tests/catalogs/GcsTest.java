package dev.growler.tests.catalogs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables and sources through Google's real client, on a server of ours. */
@Tag("long")
class GcsTest extends StoreContract {
    private GcsServer server;

    @BeforeAll
    void start() throws IOException {
        server = new GcsServer();
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Override
    String bucket() {
        return "gs://lake";
    }

    @Override
    Map<String, String> keys() {
        return Map.of(
                "gcs.service.host", server.uri(), "gcs.project-id", "project", "gcs.oauth2.token", GcsServer.TOKEN);
    }

    @Test
    void tellsOfARefusedPurge(@TempDir Path folder) throws SQLException {
        try (Client client = connect(folder)) {
            client.run("CREATE TABLE t AS SELECT 1 AS n");
            server.refusesDeletes = true;
            assertThat(client.run("DROP TABLE t PURGE")).contains("Access denied");
        } finally {
            server.refusesDeletes = false;
        }
    }
}
