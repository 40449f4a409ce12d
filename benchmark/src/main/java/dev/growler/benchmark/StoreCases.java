package dev.growler.benchmark;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Queries of a table in MinIO, each on a new connection with an empty cache: with no delay, and with 30 ms for each request. */
record StoreCases(Arena arena, Stopwatch watch, double scale) {
    private static final int FILES = 8;
    private static final Duration DELAY = Duration.ofMillis(30);
    private static final String TOTAL = "SELECT count(*), bit_xor(n), max(name) FROM t";

    /**
     * A query, and what is expected of it.
     *
     * @param answer its first value, unless that is empty
     * @param percent the most that it should download of the table, or 0
     */
    private record Question(
            String label, String query, String answer, double percent, Map<String, String> properties) {}

    void run() {
        Path folder = arena.emptyFolder("store");
        try (var minio = new Minio(folder);
                var near = new DelayingProxy(minio.port(), Duration.ZERO);
                var far = new DelayingProxy(minio.port(), DELAY)) {
            long rows = Math.round(1_000_000 * scale);
            long bytes = load(folder, minio, rows);
            long all = FILES * rows;
            for (Question question : List.of(
                    new Question("`FROM t LIMIT 10`", "FROM t LIMIT 10", "0", 5, Map.of()),
                    new Question(
                            "`ORDER BY id DESC LIMIT 10`",
                            "FROM t ORDER BY id DESC LIMIT 10",
                            "" + (all - 1),
                            5,
                            Map.of()),
                    new Question("`WHERE id = x`", "FROM t WHERE id = " + all / 3, "" + all / 3, 5, Map.of()),
                    new Question("`EXPLAIN`", "EXPLAIN FROM t", "", 0, Map.of()),
                    new Question("Totals", TOTAL, "" + all, 0, Map.of()),
                    new Question(
                            "Totals, with room for half of the table",
                            TOTAL,
                            "" + all,
                            0,
                            Map.of("cache.statement_size", bytes / 2048 + "kB")))) {
                Map<DelayingProxy, Double> seconds =
                        watch.medians(List.of(near, far), proxy -> ask(question, folder, minio, proxy));
                MarkdownReport.growth(
                        "%s on S3, in %d requests: no delay, and 30 ms for each"
                                .formatted(question.label(), far.requests.get()),
                        requireNonNull(seconds.get(near)),
                        requireNonNull(seconds.get(far)),
                        0);
                MarkdownReport.figure(
                        "Its download, in percent of the table",
                        100.0 * far.received.get() / bytes,
                        question.percent());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Gives the table's size. */
    private static long load(Path folder, Minio minio, long rows) {
        return Long.parseLong(on(folder, minio.properties(minio.port()), statement -> {
            statement.execute("CREATE TABLE t (id BIGINT, n BIGINT, name TEXT) WITH ('growler.upkeep' = 'off')");
            for (int file = 0; file < FILES; file++) {
                statement.execute(
                        "INSERT INTO t SELECT range, hash(range) >> 1, 'name ' || hash(range, 1) %% 100000 FROM range(%d, %d)"
                                .formatted(file * rows, (file + 1) * rows));
            }
            return first(statement, "SELECT sum(file_size_in_bytes) FROM t.data_files");
        }));
    }

    /** Gives the seconds, and leaves the query's counts in the proxy. */
    private static double ask(Question question, Path folder, Minio minio, DelayingProxy proxy) {
        var properties = new HashMap<>(minio.properties(proxy.port()));
        properties.putAll(question.properties());
        return on(folder, properties, statement -> {
            proxy.requests.set(0);
            proxy.received.set(0);
            long start = System.nanoTime();
            String answer = first(statement, question.query());
            double seconds = (System.nanoTime() - start) / 1e9;
            if (!question.answer().isEmpty()) {
                Answers.expect(answer, question.answer());
            }
            return seconds;
        });
    }

    private static String first(Statement statement, String query) throws SQLException {
        try (ResultSet rows = statement.executeQuery(query)) {
            return rows.next() ? rows.getString(1) : "no row";
        }
    }

    private interface Task<T> {
        T run(Statement statement) throws SQLException;
    }

    private static <T> T on(Path folder, Map<String, String> given, Task<T> task) {
        var properties = new Properties();
        properties.putAll(given);
        properties.putAll(Map.of("cache.path", folder.resolve("cache").toString(), "cache.size", "0"));
        try (Connection connection =
                        DriverManager.getConnection("jdbc:growler:" + folder.resolve("catalog"), properties);
                Statement statement = connection.createStatement()) {
            return task.run(statement);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
