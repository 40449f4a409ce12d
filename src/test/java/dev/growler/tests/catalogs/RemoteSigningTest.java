package dev.growler.tests.catalogs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.catalog.storage.RoutingFileIO;
import dev.growler.tests.Program;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The client never holds a key: the catalog signs each request to the store. */
@Tag("peers")
class RemoteSigningTest {
    @Test
    void readsAndWritesWithTheCatalogsSignatures(@TempDir Path folder) throws Exception {
        try (Program minio = Servers.minio();
                var server =
                        new RestServer(folder, Servers.with(Servers.keys(minio), "warehouse", "s3://lake/tables"))) {
            server.vended = () -> Map.of(
                    "s3.endpoint",
                    "http://" + minio.address(),
                    "s3.remote-signing-enabled",
                    "true",
                    "signer.endpoint",
                    "v1/sign");
            try (Client client = Client.of(Map.of(
                    "target",
                    server.uri(),
                    "credential",
                    RestServer.CREDENTIAL,
                    "cache.path",
                    folder.resolve("cache").toString(),
                    "cache.size",
                    "0"))) {
                client.run("""
                    CREATE SCHEMA s; USE s;
                    CREATE TABLE t PARTITIONED BY (part) AS SELECT range AS id, ['a b', 'ü/%'][1 + range % 2] AS part FROM range(100);
                    DELETE FROM t WHERE id < 10;
                    OPTIMIZE t;
                    CALL expire_snapshots('t', now(), retain_last => 1);
                    VACUUM t
                    """);
                assertThat(client.value("SELECT sum(id) FROM t")).isEqualTo("4905");
                client.run("DROP TABLE t PURGE");
            }
            assertThat(server.requestsSigned).hasPositiveValue();
            assertThat(new RoutingFileIO(Servers.keys(minio)).listAll("s3://lake/tables"))
                    .isEmpty();
        }
    }
}
