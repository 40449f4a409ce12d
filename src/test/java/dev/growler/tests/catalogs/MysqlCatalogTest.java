package dev.growler.tests.catalogs;

import dev.growler.catalog.store.Atomicity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;

@Tag("peers")
class MysqlCatalogTest extends CatalogContract {
    MysqlCatalogTest() {
        super(Atomicity.EVERYTHING, true);
    }

    @Override
    Map<String, String> start(Path folder) throws IOException {
        return Map.of(
                "target",
                "mysql://" + own(Servers.mysql()).address() + "/lake",
                "user",
                "ann",
                "password",
                Servers.PASSWORD,
                "warehouse",
                folder.resolve("tables").toString());
    }
}
