package dev.growler.benchmark.engine;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A running engine, with a warehouse of its own. */
public record BenchmarkedEngine(Kind kind, Path folder, PeerProcess process) implements AutoCloseable {
    /** The option under which Growler reads Parquet in every round of a query, as it does the first time. */
    public static final String FROM_FILES = "decoded.size=0";

    private static final Map<String, String> ENVIRONMENT =
            Map.of("SPARK_LOCAL_IP", "127.0.0.1", "SPARK_SCALA_VERSION", "2.13");

    public static BenchmarkedEngine start(Kind kind, Path folder) {
        return start(kind, folder, "");
    }

    /** The options follow Growler's URL. */
    public static BenchmarkedEngine start(Kind kind, Path folder, String options) {
        try {
            return new BenchmarkedEngine(
                    kind, folder, new PeerProcess(kind.title(), kind.command(folder, options), ENVIRONMENT));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static BenchmarkedEngine onSpark(Path folder, String options) throws IOException {
        return new BenchmarkedEngine(
                Kind.GROWLER, folder, new PeerProcess("Growler-on-Spark", Kind.onSpark(folder, options), ENVIRONMENT));
    }

    public List<?> run(String sql) {
        return ask(Map.of("folder", folder.toString(), "sql", sql));
    }

    public List<?> ask(Map<String, String> request) {
        try {
            return process.ask(request);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The first value of a query. */
    public String value(String query) {
        return String.valueOf(((List<?>) run(query).get(0)).get(0));
    }

    @Override
    public void close() {
        try {
            process.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
