package dev.growler.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.growler.benchmark.tpch.Dataset;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The server under many clients, its speed at sending rows, and the Python package's. */
record ServerCases(Arena arena, Stopwatch watch, double scale) {
    private static final String PASSWORD = "bench";
    private static final int CLIENTS = 64;
    private static final int SECONDS = 300;
    private static final int ACCOUNTS = 100_000;

    /** {@code ./growler --serve}. */
    private record Served(Process process, String url) implements AutoCloseable {
        static Served start(Path warehouse) throws IOException {
            var builder = new ProcessBuilder(
                            "./growler",
                            warehouse.toString(),
                            "--serve",
                            "0",
                            "--until-eof",
                            "--set",
                            "memory_limit=4GB")
                    .redirectError(ProcessBuilder.Redirect.INHERIT);
            builder.environment().put("GROWLER_PASSWORD", PASSWORD);
            // A heap that is free to grow fills with garbage, which would hide a leak.
            builder.environment().put("GROWLER_JAVA_OPTS", "-Xms512m -Xmx512m -XX:+AlwaysPreTouch");
            Process process = builder.start();
            String address =
                    requireNonNull(process.inputReader(UTF_8).readLine()).replace("Listening on ", "");
            return new Served(process, "postgresql://growler:%s@%s/lake".formatted(PASSWORD, address));
        }

        double residentGigabytes() {
            try {
                return Long.parseLong(Files.readString(Path.of("/proc/" + process.pid() + "/status"))
                                .replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"))
                        / 1e6;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void close() {
            process.destroy();
            process.onExit().join();
        }
    }

    /** Of 100 transactions, 98 look an account up, one appends a row and one updates an account. pgbench fails at any error. */
    void crowd() {
        Path warehouse = arena.emptyWarehouse("served");
        Arena.run(
                warehouse,
                "CREATE TABLE accounts (id INT PRIMARY KEY, balance BIGINT); CREATE TABLE history (id INT, seen TIMESTAMPTZ); INSERT INTO accounts SELECT range, 0 FROM range(%d)"
                        .formatted(ACCOUNTS));
        try (var postgres = new Postgres();
                var served = Served.start(warehouse)) {
            Path scripts = arena.emptyFolder("pgbench");
            var arguments = new ArrayList<>(
                    List.of("-n", "-M", "prepared", "-c", "" + CLIENTS, "-T", "" + (int) (SECONDS * scale)));
            List<String> statements = List.of(
                    "SELECT balance FROM accounts WHERE id = :id",
                    "INSERT INTO history VALUES (:id, now())",
                    "UPDATE accounts SET balance = balance + 1 WHERE id = :id");
            for (int i = 0; i < statements.size(); i++) {
                arguments.add("--file="
                        + Files.writeString(
                                scripts.resolve(i + ".sql"),
                                "\\set id random(0, %d)\n%s;\n".formatted(ACCOUNTS - 1, statements.get(i)))
                        + (i == 0 ? "@98" : "@1"));
            }
            var run = CompletableFuture.supplyAsync(() -> postgres.client(served.url(), "pgbench", arguments));
            var memory = new ArrayList<Double>();
            for (; !run.isDone(); LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1))) {
                memory.add(served.residentGigabytes());
            }
            String report = run.join();
            List<String> counts = Pattern.compile(" - (\\d+) transactions")
                    .matcher(report)
                    .results()
                    .map(count -> count.group(1))
                    .toList();
            Answers.expect(report.replaceFirst("(?s).*?failed transactions: (\\d+).*", "$1"), "0");
            Answers.expect(
                    Arena.run(warehouse, "SELECT (SELECT count(*) FROM history) || ' ' || sum(balance) FROM accounts")
                            .get(0),
                    counts.get(1) + " " + counts.get(2));
            MarkdownReport.figure(
                    "Transactions per second of %d clients of pgbench".formatted(CLIENTS),
                    Double.parseDouble(report.replaceFirst("(?s).*?tps = ([\\d.]+).*", "$1")),
                    0);
            int fifth = memory.size() / 5;
            double early = Stopwatch.median(memory.subList(fifth, 2 * fifth));
            MarkdownReport.figure("The server's memory in the second fifth of that run, in GB", early, 0);
            MarkdownReport.figure(
                    "Its memory in the last fifth, against that",
                    Stopwatch.median(memory.subList(4 * fifth, memory.size())) / early,
                    1.1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** psql writes the rows of lineitem to a file. It gets them in one COPY, as the result of a query, and through a cursor. pgbench only receives them. */
    void stream() {
        Dataset data = arena.data(scale);
        Path warehouse = arena.warehouse("served", data);
        try (var postgres = new Postgres();
                var served = Served.start(warehouse)) {
            postgres.load("lineitem", data, arena);
            postgres.psql("VACUUM FREEZE ANALYZE lineitem");
            Path file = arena.emptyFolder("export").resolve("rows");
            long fetches = Long.parseLong(Arena.run(warehouse, "SELECT count(*) // 10000 + 1 FROM source.lineitem")
                    .get(0));
            Path script = Files.writeString(
                    file.resolveSibling("cursor.sql"),
                    "BEGIN; DECLARE c NO SCROLL CURSOR FOR TABLE lineitem;\n"
                            + "FETCH 10000 FROM c;\n".repeat((int) fetches));
            Map<String, List<String>> ways = new TreeMap<>(Map.of(
                    "a cursor",
                    List.of("-XAtq", "-o", file.toString(), "-f", script.toString()),
                    "COPY",
                    List.of("-X", "-o", file.toString(), "-c", "COPY (TABLE lineitem) TO STDOUT"),
                    "a query",
                    List.of("-XAt", "-v", "FETCH_COUNT=10000", "-o", file.toString(), "-c", "SELECT * FROM lineitem")));
            List<String> urls = List.of(postgres.url(), served.url() + "?options=--search_path%3Dsource");
            ways.forEach((way, arguments) -> {
                var sizes = new HashSet<Long>();
                compare("psql gets lineitem by " + way, urls, url -> {
                    postgres.client(url, "psql", arguments);
                    sizes.add(file.toFile().length());
                });
                Answers.expect("" + sizes.size(), "1");
            });
            Path query = Files.writeString(file.resolveSibling("query.sql"), "SELECT * FROM lineitem");
            compare(
                    "pgbench gets it by a query, and prints nothing",
                    urls,
                    url -> postgres.client(url, "pgbench", List.of("-n", "-t", "1", "-f", query.toString())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void compare(String work, List<String> urls, Consumer<String> fetch) {
        Map<String, Double> seconds = watch.medians(urls, url -> {}, fetch);
        MarkdownReport.growth(
                work + ": from PostgreSQL, and from Growler",
                requireNonNull(seconds.get(urls.get(0))),
                requireNonNull(seconds.get(urls.get(1))),
                1);
    }

    /** GROWLER_PYTHON must have the packages growler and duckdb. */
    void frames() {
        try {
            Process python = new ProcessBuilder(
                            System.getenv().getOrDefault("GROWLER_PYTHON", "python3"),
                            "benchmark/src/main/python/frames.py",
                            arena.emptyFolder("frames").toString())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            List<Double> seconds = new Scanner(python.getInputStream(), UTF_8)
                    .tokens()
                    .map(Double::valueOf)
                    .toList();
            Answers.expect("" + python.onExit().join().exitValue(), "0");
            MarkdownReport.growth(
                    "Five million rows from Arrow: DuckDB's package to Parquet, and `load`",
                    seconds.get(0),
                    seconds.get(1),
                    2);
            MarkdownReport.growth(
                    "The same rows to Arrow: DuckDB's package from the table's files, and `arrow()`",
                    seconds.get(2),
                    seconds.get(3),
                    2);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
