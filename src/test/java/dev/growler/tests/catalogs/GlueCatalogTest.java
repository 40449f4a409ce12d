package dev.growler.tests.catalogs;

import dev.growler.catalog.store.Atomicity;
import dev.growler.tests.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("peers")
class GlueCatalogTest extends CatalogContract {
    GlueCatalogTest() {
        super(Atomicity.ONE_TABLE, false);
    }

    @Override
    Map<String, String> start(Path folder) throws IOException {
        Program moto = own(Servers.moto());
        return Servers.with(
                Servers.keys(moto),
                "target",
                "glue:",
                "glue.endpoint",
                own(new VersionedGlue(moto)).uri(),
                "glue.access-key-id",
                Servers.KEY,
                "glue.secret-access-key",
                Servers.SECRET,
                "warehouse",
                "s3://lake/tables");
    }

    @Override
    @Tag("slow")
    @Test
    void writersLoseAndDoubleNothing() throws Exception {
        super.writersLoseAndDoubleNothing();
    }
}
