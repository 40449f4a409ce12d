package dev.growler.tests.catalogs;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Program;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A server that accepts connections and never answers. Without the default time-outs, this would not end. */
@Tag("peers")
@Tag("slow")
class SilentServerTest {
    @Test
    void aRestCatalogFailsByItsAddress() throws IOException {
        try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            String address = Program.HOST + ":" + silent.getLocalPort();
            assertThatThrownBy(() -> {
                        try (Client client = Client.of(Map.of("target", "http://" + address))) {
                            client.run("SHOW SCHEMAS");
                        }
                    })
                    .hasMessageContaining(address);
        }
    }
}
