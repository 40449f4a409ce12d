package dev.growler.tests.catalogs;

import dev.growler.catalog.store.Atomicity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;

@Tag("peers")
class HiveCatalogTest extends CatalogContract {
    HiveCatalogTest() {
        super(Atomicity.ONE_TABLE, true);
    }

    @Override
    Map<String, String> start(Path folder) throws IOException {
        // The schema that the metastore makes for itself has no table for locks.
        return Map.of(
                "target",
                "thrift://" + own(Servers.hive()).address(),
                "warehouse",
                folder.resolve("tables").toString(),
                "hadoop.iceberg.engine.hive.lock-enabled",
                "false");
    }
}
