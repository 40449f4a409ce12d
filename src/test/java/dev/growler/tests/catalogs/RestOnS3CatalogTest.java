package dev.growler.tests.catalogs;

import dev.growler.catalog.store.Atomicity;
import dev.growler.tests.Program;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;

/** The client has no keys of its own, and not even the store's address. */
@Tag("peers")
class RestOnS3CatalogTest extends CatalogContract {
    RestOnS3CatalogTest() {
        super(Atomicity.TABLE_CHANGES, true);
    }

    @Override
    Map<String, String> start(Path folder) throws Exception {
        Program minio = own(Servers.minio());
        RestServer server =
                own(new RestServer(folder, Servers.with(Servers.keys(minio), "warehouse", "s3://lake/tables")));
        server.vended = () -> Servers.temporaryKeys(minio);
        return Map.of("target", server.uri(), "credential", RestServer.CREDENTIAL);
    }
}
