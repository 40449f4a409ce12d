package dev.growler.benchmark;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import dev.growler.benchmark.engine.Kind;
import dev.growler.benchmark.tpch.Dataset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The two things that people do with PyIceberg. Growler reads what each engine wrote. */
record PythonContest(Arena arena, Dataset data, Stopwatch watch) {
    void run(Set<Work> wanted) {
        try (BenchmarkedEngine growler = BenchmarkedEngine.start(Kind.GROWLER, arena.emptyWarehouse("ours"));
                BenchmarkedEngine python = BenchmarkedEngine.start(Kind.PYICEBERG, arena.emptyWarehouse("python"))) {
            List<BenchmarkedEngine> rivals = List.of(growler, python);
            if (wanted.contains(Work.PLAIN_LOAD)) {
                race(Work.PLAIN_LOAD, rivals, "lineitem", engine -> {}, engine -> load(engine, "lineitem"));
            }
            if (wanted.contains(Work.UPSERT)) {
                race(Work.UPSERT, rivals, "orders", engine -> load(engine, "orders"), this::upsert);
            }
        }
    }

    private void race(
            Work work,
            List<BenchmarkedEngine> rivals,
            String table,
            Consumer<BenchmarkedEngine> prepare,
            Consumer<BenchmarkedEngine> timed) {
        var seconds = new HashMap<Kind, Double>();
        var answers = new Answers();
        watch.medians(
                        rivals,
                        engine -> {
                            Arena.run(engine.folder(), "DROP TABLE IF EXISTS %s PURGE".formatted(table));
                            prepare.accept(engine);
                        },
                        timed)
                .forEach((engine, median) -> {
                    seconds.put(engine.kind(), median);
                    answers.check(
                            work.title,
                            engine.kind().title(),
                            Arena.run(engine.folder(), "SELECT count(*), sum(hash(t)) FROM %s t".formatted(table)));
                });
        MarkdownReport.contest(work, seconds);
    }

    private void load(BenchmarkedEngine engine, String table) {
        engine.ask(
                engine.kind() == Kind.GROWLER
                        ? Map.of("sql", "CREATE TABLE %s AS FROM %s".formatted(table, data.literal(table)))
                        : Map.of(
                                "action",
                                "load",
                                "table",
                                table,
                                "file",
                                data.file(table).toString()));
    }

    private void upsert(BenchmarkedEngine engine) {
        engine.ask(
                engine.kind() == Kind.GROWLER
                        ? Map.of(
                                "sql",
                                "COPY INTO orders FROM %s WITH (mode = 'upsert', primary_key = 'o_orderkey')"
                                        .formatted(data.literal(Dataset.ORDER_CHANGES)))
                        : Map.of(
                                "action",
                                "upsert",
                                "table",
                                "orders",
                                "key",
                                "o_orderkey",
                                "file",
                                data.file(Dataset.ORDER_CHANGES).toString()));
    }
}
