package dev.growler.tests.catalogs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.growler.tests.Program;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each store's add-on loads, signs in and reports a refusal. */
class AddonsTest {
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer store;

    @TempDir
    Path folder;

    @BeforeEach
    void startStore() throws IOException {
        store = HttpServer.create(new InetSocketAddress(Program.LOOPBACK, 0), 0);
        store.createContext("/", exchange -> {
            requests.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(403, -1);
            exchange.close();
        });
        store.start();
    }

    @AfterEach
    void stopStore() {
        store.stop(0);
    }

    @Test
    void reachesAzure() throws SQLException {
        refused(
                "abfss://lake@" + address() + "/tables",
                "adls",
                "adls.connection-string." + address(),
                "http://" + address(),
                "adls.account-name",
                "account",
                "adls.account-key",
                "c2VjcmV0");
        assertThat(requests).isNotEmpty().allMatch(request -> request.matches("/lake.* SharedKey account:.*"));
    }

    @Test
    void reachesGoogleCloudStorage() throws SQLException {
        refused(
                "gs://lake/tables",
                "gcs",
                "gcs.service.host",
                "http://" + address(),
                "gcs.project-id",
                "project",
                "gcs.oauth2.token",
                "c2VjcmV0");
        assertThat(requests).isNotEmpty().allMatch(request -> request.matches(".*/b/lake/.* Bearer c2VjcmV0"));
    }

    private String address() {
        return Program.HOST + ":" + store.getAddress().getPort();
    }

    private void refused(String warehouse, String advice, String... properties) throws SQLException {
        try (Client client =
                Client.of(Servers.with(Map.of("target", folder.toString(), "warehouse", warehouse), properties))) {
            assertThatThrownBy(() -> client.run("CREATE TABLE t AS SELECT 1 AS n"))
                    .hasMessageContaining("403")
                    .hasMessageContaining("start with " + advice)
                    .hasMessageNotContaining("c2VjcmV0");
            assertThat(client.rows("SHOW TABLES")).isEmpty();
        }
    }
}
