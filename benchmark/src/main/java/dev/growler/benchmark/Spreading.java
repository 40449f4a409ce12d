package dev.growler.benchmark;

import static java.util.Objects.requireNonNull;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import dev.growler.benchmark.engine.ClusterPeer;
import dev.growler.benchmark.engine.Kind;
import dev.growler.benchmark.tpch.Dataset;
import dev.growler.benchmark.tpch.TpchQueries;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Growler on Spark: what that costs on the same cores, and how the driver's part grows with the files. */
record Spreading(Arena arena) {
    /** Each statement runs once, on what the one before has left. */
    void cost(Dataset data) throws IOException {
        MarkdownReport.heading(List.of("Work", "One process", "On Spark", "Ratio"));
        try (BenchmarkedEngine alone =
                        BenchmarkedEngine.start(Kind.GROWLER, arena.warehouse("alone", data), "?memory_limit=4GB");
                BenchmarkedEngine spread = BenchmarkedEngine.onSpark(arena.warehouse("spread", data), "")) {
            List<Statements> both = List.of(new Statements(alone, data), new Statements(spread, data));
            both.forEach(rival -> rival.engine().run("SELECT sum(l_tax) FROM source.lineitem"));
            compare(both, Work.LOAD.title, rival -> rival.load("lineitem"));
            compare(both, "Query 1", rival -> TpchQueries.text(1));
            compare(both, Work.DELETE.title, Statements::delete);
            compare(both, Work.MERGE.title, rival -> rival.merge(Dataset.CHANGES.get(0)));
            compare(both, "OPTIMIZE after them", rival -> "OPTIMIZE lineitem");
        }
    }

    /** Each file has one row of lineitem, since the driver's part depends on the columns and not on the rows. */
    void files(Dataset data, List<Integer> counts) throws IOException {
        MarkdownReport.heading(List.of(
                "Files", "Statement", "In all", "Planning", "After the last task", "Driver's live heap, in GB"));
        for (int count : counts) {
            Path warehouse = arena.emptyWarehouse("spread");
            Arena.run(
                    warehouse,
                    "CREATE TABLE source PARTITIONED BY (bucket(64, part)) AS SELECT row_number() OVER () AS part, * FROM (FROM %s LIMIT %d)"
                            .formatted(data.literal("lineitem"), count));
            try (BenchmarkedEngine writer = BenchmarkedEngine.onSpark(warehouse, "&cluster.task_size=256KB")) {
                meter(writer, count, "Write them", "CREATE TABLE t PARTITIONED BY (part) AS FROM source");
            }
            try (BenchmarkedEngine reader = BenchmarkedEngine.onSpark(warehouse, "&cluster.task_size=8MB")) {
                String query = "SELECT concat_ws(' ', count(*), sum(l_quantity)) FROM ";
                Answers.expect(
                        String.valueOf(((List<?>) meter(reader, count, "Sum a column of them", query + "t")
                                        .get(0))
                                .get(0)),
                        Arena.run(warehouse, query + "source").get(0));
            }
        }
    }

    private static void compare(List<Statements> both, String work, Function<Statements, String> statement) {
        Map<Statements, Double> seconds = new Stopwatch(0, 1)
                .medians(both, rival -> {}, rival -> rival.engine().run(statement.apply(rival)));
        var answers = new Answers();
        both.forEach(rival -> answers.check(
                work, rival.engine().folder().toString(), rival.engine().run(TpchQueries.text(1))));
        MarkdownReport.growth(
                work, requireNonNull(seconds.get(both.get(0))), requireNonNull(seconds.get(both.get(1))), 0);
    }

    private static List<?> meter(BenchmarkedEngine engine, int files, String work, String statement) {
        engine.run(ClusterPeer.START);
        List<?> rows = engine.run(statement);
        List<Double> reading = ((List<?>) engine.run(ClusterPeer.STOP).get(0))
                .stream().map(value -> ((Number) value).doubleValue()).toList();
        MarkdownReport.row(List.of(
                "%,d".formatted(files),
                work,
                MarkdownReport.time(reading.get(2)),
                MarkdownReport.time(reading.get(0)),
                MarkdownReport.time(reading.get(1)),
                MarkdownReport.digits(reading.get(3) / 1e9)));
        return rows;
    }
}
