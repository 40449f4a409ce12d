package dev.growler.tests.catalogs;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.store.Atomicity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("peers")
class PostgresqlCatalogTest extends CatalogContract {
    PostgresqlCatalogTest() {
        super(Atomicity.EVERYTHING, true);
    }

    @Override
    Map<String, String> start(Path folder) throws IOException {
        String address = own(Servers.postgresql()).address();
        return Servers.with(
                Servers.keys(own(Servers.minio())),
                "target",
                "postgresql+psycopg2://ann:p%40ss%2Fword@" + address + "/lake",
                "warehouse",
                "s3://lake/tables");
    }

    @Test
    void aWrongPasswordIsNamedButNotShown() {
        assertThatThrownBy(() -> Client.of(Servers.with(
                        properties, "target", properties.get("target").replace("p%40ss", "hunter2"))))
                .hasMessageContaining("password authentication failed")
                .hasMessageNotContaining("hunter2");
    }
}
