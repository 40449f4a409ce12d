package dev.growler.tests.catalogs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SeaweedFS checks the signature of each request to its catalog. */
@Tag("peers")
class SignedRestTest {
    @Test
    void signsRequests(@TempDir Path folder) throws IOException, SQLException {
        int port = Program.freePort();
        try (Program server = Servers.seaweed(port)) {
            Map<String, String> properties = Servers.with(
                    Servers.keys(server),
                    "target",
                    "http://" + Program.HOST + ":" + port,
                    "prefix",
                    "lake",
                    "cache.path",
                    folder.toString(),
                    "rest.sigv4-enabled",
                    "true",
                    "rest.signing-name",
                    "s3",
                    "rest.signing-region",
                    "us-east-1",
                    "rest.access-key-id",
                    Servers.KEY,
                    "rest.secret-access-key",
                    Servers.SECRET);
            try (Client client = Client.of(properties)) {
                client.run(
                        "CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 1 AS n; INSERT INTO s.t VALUES (2), (4); DELETE FROM s.t WHERE n = 2");
                assertThat(client.value("SELECT sum(n) FROM s.t")).isEqualTo("5");
            }
            assertThatThrownBy(() -> {
                        try (Client forger =
                                Client.of(Servers.with(properties, "rest.secret-access-key", "another-secret"))) {
                            forger.run("SHOW SCHEMAS");
                        }
                    })
                    .hasMessageContaining("signature")
                    .hasMessageNotContaining("another-secret");
        }
    }
}
