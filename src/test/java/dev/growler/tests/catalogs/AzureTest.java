package dev.growler.tests.catalogs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.storage.Addons;
import dev.growler.catalog.storage.RoutingFileIO;
import dev.growler.tests.Program;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tables and sources on Azurite, which serves blobs and has no hierarchical namespace. */
@Tag("peers")
class AzureTest extends StoreContract {
    private static final String ACCOUNT = "account";
    private static final String KEY = Base64.getEncoder().encodeToString(Servers.SECRET.getBytes(UTF_8));

    private Program azurite;

    @BeforeAll
    void start() {
        azurite = new Program().with("AZURITE_ACCOUNTS", ACCOUNT + ":" + KEY);
        azurite.start(
                List.of(
                        Program.installed("azurite-blob"),
                        "--blobHost",
                        Program.HOST,
                        "--blobPort",
                        "" + azurite.port,
                        "--disableTelemetry",
                        "--skipApiVersionCheck",
                        "--inMemoryPersistence",
                        "--silent"),
                this::createContainer);
    }

    @AfterAll
    void stop() {
        azurite.close();
    }

    @Override
    String bucket() {
        return "abfss://lake@" + azurite.address();
    }

    @Override
    Map<String, String> keys() {
        return Map.of(
                "adls.connection-string." + azurite.address(),
                "http://" + azurite.address() + "/" + ACCOUNT,
                "adls.auth.shared-key.account.name",
                ACCOUNT,
                "adls.auth.shared-key.account.key",
                KEY);
    }

    @Test
    void aRefusedDeleteIsAnError() throws IOException {
        put(bucket() + "/kept", "");
        var stranger = new RoutingFileIO(Servers.with(keys(), "adls.auth.shared-key.account.key", "d3Jvbmc="));

        assertThatThrownBy(() -> stranger.deleteFile(bucket() + "/kept")).hasMessageContaining("403");
        assertThat(list(bucket() + "/kept")).hasSize(1);
    }

    /** Azure's library lies in the add-on, out of the tests' sight. */
    private Object createContainer() throws ReflectiveOperationException {
        FileIO store = Addons.create("azure", "org.apache.iceberg.azure.adlsv2.ADLSFileIO", FileIO.class);
        store.initialize(keys());
        Object container = store.getClass().getMethod("client", String.class).invoke(store, bucket() + "/");
        return container.getClass().getMethod("createIfNotExists").invoke(container);
    }
}
