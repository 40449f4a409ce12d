package dev.growler.tests.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.storage.ForwardingFileIO;
import dev.growler.catalog.storage.RoutingFileIO;
import dev.growler.cluster.task.TaskCodec;
import dev.growler.spi.cluster.Block;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.StorageCredential;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PortableStorageTest {
    @Test
    void anotherProcessGetsTheSecretsOfTheStoreAlone() {
        var io = new RoutingFileIO(Map.of("token", "the catalog's", "s3.access-key-id", "the store's"));

        assertThat(ForwardingFileIO.portable(io, true).properties())
                .containsKey("s3.access-key-id")
                .doesNotContainKey("token");
    }

    @ParameterizedTest
    @CsvSource({
        "s3.secret-access-key, hunter2",
        "s3.sse.key, hunter2",
        "adls.sas-token.account, hunter2",
        "gcs.encryption-key, hunter2",
        "http-client.proxy-endpoint, http://ann:hunter2@proxy.example"
    })
    void aClusterThatDoesNotEncryptGetsNoCredential(String key, String value) {
        var io = new RoutingFileIO(Map.of(key, value));
        assertThat(new String(new TaskCodec(true).write(io).bytes(), ISO_8859_1))
                .contains("hunter2");
        assertThat(new String(new TaskCodec(false).write(io).bytes(), ISO_8859_1))
                .doesNotContain("hunter2");
    }

    @Test
    void vendedCredentialsAreWithheldTooAndLocalFilesNeedNone(@TempDir Path folder) {
        var io = new RoutingFileIO(Map.of());
        io.setCredentials(List.of(StorageCredential.create("s3://lake", Map.of("s3.session-token", "hunter2"))));
        Block sent = new TaskCodec(false).write(io);
        assertThat(new String(sent.bytes(), ISO_8859_1)).doesNotContain("hunter2");
        FileIO received = TaskCodec.read(sent, FileIO.class, same -> same);
        assertThat(received.newInputFile(folder.resolve("a").toString()).exists())
                .isFalse();
        assertThatThrownBy(() -> received.newInputFile("s3://lake/a"))
                .hasMessageContaining("spark.network.crypto.enabled");
    }

    @Test
    void aRemoteSignerAlsoNeedsTheCatalogsToken() {
        var io = new RoutingFileIO(Map.of("token", "the catalog's", "s3.remote-signing-enabled", "true"));

        assertThat(ForwardingFileIO.portable(io, true).properties()).containsKey("token");
    }
}
