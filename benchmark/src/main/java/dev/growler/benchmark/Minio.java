package dev.growler.benchmark;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/** An S3 server of our own, from the folder that GROWLER_SERVERS names. It has the bucket {@code lake}. */
final class Minio implements AutoCloseable {
    private static final String KEY = "benchmark";
    private static final int TRIES = 300;

    private final String secret = UUID.randomUUID().toString();
    private final int port;
    private final Process process;

    Minio(Path folder) throws IOException {
        try (var socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        Files.createDirectories(folder.resolve("data/lake"));
        Path program = Path.of(
                requireNonNull(System.getenv("GROWLER_SERVERS"), "Set GROWLER_SERVERS to MinIO's folder"), "minio");
        var builder = new ProcessBuilder(
                        program.toString(), "server", "--address", "127.0.0.1:" + port, "--certs-dir", "certs", "data")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        builder.environment()
                .putAll(Map.of(
                        "MINIO_ROOT_USER",
                        KEY,
                        "MINIO_ROOT_PASSWORD",
                        secret,
                        "MINIO_UPDATE",
                        "off",
                        "MINIO_BROWSER",
                        "off"));
        process = builder.start();
        for (int tries = 0; !isReady(); tries++) {
            if (tries == TRIES || !process.isAlive()) {
                close();
                throw new IOException("MinIO did not start: " + Files.readString(folder.resolve("log")));
            }
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
    }

    int port() {
        return port;
    }

    /** Those of a connection that reaches it through this port. */
    Map<String, String> properties(int through) {
        return Map.of(
                "warehouse",
                "s3://lake/tables",
                "s3.endpoint",
                "http://127.0.0.1:" + through,
                "s3.access-key-id",
                KEY,
                "s3.secret-access-key",
                secret,
                "s3.region",
                "us-east-1");
    }

    private boolean isReady() {
        try {
            URI.create("http://127.0.0.1:%d/minio/health/cluster".formatted(port))
                    .toURL()
                    .openStream()
                    .close();
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
