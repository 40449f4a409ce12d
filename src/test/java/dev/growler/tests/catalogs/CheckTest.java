package dev.growler.tests.catalogs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.jdbc.GrowlerConnection;
import dev.growler.tests.Program;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.requests.PlanTableScanRequest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What --check reports of a service that Growler does not recognise, or that is set up wrongly. */
@Tag("peers")
class CheckTest {
    private static Program minio;

    private RestServer server;

    @BeforeAll
    static void startStore() {
        minio = Servers.minio();
    }

    @AfterAll
    static void stopStore() {
        minio.close();
    }

    @BeforeEach
    void startCatalog(@TempDir Path folder) throws Exception {
        server = new RestServer(
                folder, Servers.with(Servers.keys(minio), "warehouse", "s3://lake/" + folder.getFileName()));
        server.vended = () -> Servers.keys(minio);
        try (Client client = connect()) {
            client.run("CREATE TABLE t AS SELECT 1 AS n");
        }
    }

    @AfterEach
    void stopCatalog() {
        server.close();
    }

    @Test
    void findsVendedCredentialsThatDoNotRead() {
        server.vended = () -> Servers.temporaryKeys(minio, "s3:PutObject");
        assertThatThrownBy(this::check).hasMessageContaining("Cannot read s3://lake/");
    }

    @Test
    void findsStorageThatVacuumCouldNotListOrDeleteIn() {
        for (String granted : List.of("s3:ListBucket", "s3:DeleteObject")) {
            server.vended = () -> Servers.temporaryKeys(minio, "s3:GetObject", "s3:PutObject", granted);
            assertThatThrownBy(this::check).hasMessageContaining("Cannot list and delete files in s3://lake/");
        }
    }

    @Test
    void findsAFailingListOfNestedSchemas() {
        refuse(request -> request.queryParameters().containsKey("parent"));
        assertThatThrownBy(this::check).hasMessageContaining("Out of order");
    }

    @Test
    void findsEachWayInWhichAwsRefusesANewTable() throws SQLException {
        server.imitation = new Imitation.Aws();
        assertThatThrownBy(this::check).hasMessageContaining("Set rest.stage-create-enabled to false");

        server.imitation = new Imitation.Glue();
        assertThatThrownBy(() -> check("rest.stage-create-enabled", "false"))
                .hasMessageContaining("Location information cannot be null");
        assertThat(check("rest.signing-name", "glue")).contains("Writing: works");

        server.imitation = new Imitation.S3Tables();

        assertThatThrownBy(() -> check("rest.stage-create-enabled", "false"))
                .hasMessageContaining("table name is not valid");
    }

    @Test
    void findsScansThatTheCatalogFailsToPlan() throws SQLException {
        server.vended = () -> Servers.with(Servers.keys(minio), "scan-planning-mode", "server");
        assertThat(check()).contains("as the catalog plans it");

        refuse(request -> request.body() instanceof PlanTableScanRequest);
        assertThatThrownBy(this::check).hasMessageContaining("Out of order");
    }

    private void refuse(Predicate<HTTPRequest> requests) {
        server.imitation = new Imitation() {
            @Override
            public HTTPRequest received(HTTPRequest request) {
                if (requests.test(request)) {
                    throw new IllegalStateException("Out of order");
                }
                return request;
            }
        };
    }

    private String check(String... settings) throws SQLException {
        var lines = new StringJoiner("\n");
        try (Client client = connect(settings)) {
            client.connection().unwrap(GrowlerConnection.class).check(lines::add);
        }
        return lines.toString();
    }

    private Client connect(String... settings) throws SQLException {
        return Client.of(Servers.with(Map.of("target", server.uri(), "credential", RestServer.CREDENTIAL), settings));
    }
}
