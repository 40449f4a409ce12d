package dev.growler.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.catalog.storage.ForwardingFileIO;
import dev.growler.catalog.storage.RoutingFileIO;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PortableStorageTest {
    @Test
    void anotherProcessGetsTheSecretsOfTheStoreAlone() {
        var io = new RoutingFileIO(Map.of("token", "the catalog's", "s3.access-key-id", "the store's"));

        assertThat(ForwardingFileIO.portable(io).properties())
                .containsKey("s3.access-key-id")
                .doesNotContainKey("token");
    }

    @Test
    void aRemoteSignerAlsoNeedsTheCatalogsToken() {
        var io = new RoutingFileIO(Map.of("token", "the catalog's", "s3.remote-signing-enabled", "true"));

        assertThat(ForwardingFileIO.portable(io).properties()).containsKey("token");
    }
}
