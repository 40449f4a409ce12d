package dev.growler.benchmark;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import dev.growler.benchmark.engine.Kind;
import dev.growler.benchmark.tpch.Dataset;
import dev.growler.benchmark.tpch.TpchQueries;
import dev.growler.common.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The 22 queries on a new connection, three times in a row, beside DuckDB on Parquet and on its own storage. */
record RepeatedQueries(Arena arena, double scale) {
    private static final int PASSES = 3;

    void run() {
        Dataset data = arena.data(scale);
        Path warehouse = arena.warehouse("repeated", data);
        try (BenchmarkedEngine growler = BenchmarkedEngine.start(Kind.GROWLER, warehouse);
                BenchmarkedEngine parquet = BenchmarkedEngine.start(Kind.DUCKDB, arena.emptyFolder("parquet"));
                BenchmarkedEngine own = BenchmarkedEngine.start(Kind.DUCKDB, arena.emptyFolder("own"))) {
            own.run("ATTACH %s AS own; USE own"
                    .formatted(Sql.string(own.folder().resolve("own.db").toString())));
            for (String table : Dataset.TABLES) {
                growler.run(new Statements(growler, data).load(table));
                parquet.run(new Statements(parquet, data).load(table));
                own.run("CREATE TABLE %s AS FROM %s".formatted(table, data.literal(table)));
            }
            own.run("CHECKPOINT");
            List<double[]> passes = IntStream.range(0, PASSES)
                    .mapToObj(pass -> pass(List.of(growler, parquet, own)))
                    .toList();
            double[] last = passes.get(PASSES - 1);
            MarkdownReport.growth(
                    "The 22 queries for the first time: DuckDB on Parquet, and Growler",
                    passes.get(0)[1],
                    passes.get(0)[0],
                    1.1);
            MarkdownReport.growth(
                    "The second time, at which Growler decodes their columns", passes.get(1)[1], passes.get(1)[0], 0);
            MarkdownReport.growth("The third time", last[1], last[0], 0);
            MarkdownReport.growth("The third time: DuckDB on its own storage, and Growler", last[2], last[0], 1.5);
        }
    }

    /** Each engine's seconds. They take turns at every query. */
    private static double[] pass(List<BenchmarkedEngine> engines) {
        var answers = new Answers();
        var seconds = new double[engines.size()];
        for (int number = 1; number <= TpchQueries.COUNT; number++) {
            String query = TpchQueries.text(number);
            for (int i = 0; i < engines.size(); i++) {
                long start = System.nanoTime();
                List<?> rows = engines.get(i).run(query);
                seconds[i] += (System.nanoTime() - start) / 1e9;
                answers.check(query, engines.get(i).kind().title(), rows);
            }
        }
        return seconds;
    }
}
