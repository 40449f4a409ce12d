package dev.growler.executor;

import dev.growler.catalog.embedded.EmbeddedCatalog;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Loads on other threads the libraries that a first statement needs, as each takes a good part of a second. */
public final class Preload {
    private Preload() {}

    public static void start() {
        // DuckDB's driver registers an event with Java's flight recorder at its first connection.
        start(() -> List.of(
                Class.forName("org.duckdb.DuckDBNative"), Class.forName("jdk.jfr.internal.MetadataRepository")));
        start(() -> {
            EmbeddedCatalog.loadDriver();
            return List.of(
                    Class.forName("org.apache.iceberg.util.JsonUtil"),
                    Class.forName("org.apache.avro.file.CodecFactory"));
        });
    }

    /** What fails here fails again where it is needed, and is told there. */
    private static void start(Callable<?> loading) {
        var thread = new Thread(new FutureTask<>(loading), "growler-preload");
        thread.setDaemon(true);
        thread.start();
    }
}
