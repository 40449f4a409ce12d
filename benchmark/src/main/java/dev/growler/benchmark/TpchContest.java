package dev.growler.benchmark;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import dev.growler.benchmark.engine.Kind;
import dev.growler.benchmark.tpch.Dataset;
import dev.growler.benchmark.tpch.TpchQueries;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Loads, queries and changes TPC-H on running engines, and checks that their answers agree. */
final class TpchContest {

    private final List<Statements> rivals;
    private final Stopwatch watch;
    private final Answers answers = new Answers();
    private final BiConsumer<Work, Map<Kind, Double>> report;

    TpchContest(
            List<BenchmarkedEngine> engines,
            Dataset data,
            Stopwatch watch,
            BiConsumer<Work, Map<Kind, Double>> report) {
        this.rivals =
                engines.stream().map(engine -> new Statements(engine, data)).toList();
        this.watch = watch;
        this.report = report;
    }

    void run(Set<Work> wanted) {
        if (wanted.contains(Work.LOAD)) {
            report(
                    Work.LOAD,
                    watch.medians(
                            rivals,
                            rival -> tidy(rival, "DROP TABLE IF EXISTS lineitem PURGE"),
                            rival -> load(rival, "lineitem")));
        } else {
            rivals.forEach(rival -> load(rival, "lineitem"));
        }
        check("the load", Statements::totals);
        if (wanted.contains(Work.QUERIES)) {
            queries();
        }
        if (wanted.contains(Work.DELETE)) {
            change(Work.DELETE, Statements::delete);
            check("the DELETE", Statements::totalsAfterDelete);
        }
        if (wanted.contains(Work.MERGE)) {
            change(Work.MERGE, rival -> rival.merge(Dataset.CHANGES.get(0)));
            check("the MERGE", rival -> rival.afterMerges(rival.totals(), 1));
        }
        if (wanted.contains(Work.SCAN)) {
            scans();
        }
    }

    /** The sum of each query's median. */
    private void queries() {
        Dataset.TABLES.stream()
                .filter(table -> !table.equals("lineitem"))
                .forEach(table -> rivals.forEach(rival -> load(rival, table)));
        var totals = new HashMap<Statements, Double>();
        for (int number = 1; number <= TpchQueries.COUNT; number++) {
            String query = TpchQueries.text(number);
            var rows = new HashMap<Statements, List<?>>();
            Map<Statements, Double> medians = watch.medians(
                    rivals, rival -> {}, rival -> rows.put(rival, rival.engine().run(query)));
            rows.forEach((rival, answer) ->
                    answers.check(query, rival.engine().kind().title(), answer));
            medians.forEach((rival, seconds) -> totals.merge(rival, seconds, Double::sum));
            System.err.println("Query " + number + ": " + byKind(medians));
        }
        report(Work.QUERIES, totals);
    }

    private void change(Work work, Function<Statements, String> statement) {
        report(
                work,
                watch.medians(rivals, TpchContest::undo, rival -> rival.engine().run(statement.apply(rival))));
    }

    /** Plain DuckDB scans the files as it loaded them. */
    private void scans() {
        for (Statements rival : rivals) {
            undo(rival);
            Dataset.CHANGES.forEach(changes -> rival.engine().run(rival.merge(changes)));
        }
        for (String query : List.of(TpchQueries.text(1), rivals.get(0).totals())) {
            check(query + " after the merges", rival -> rival.afterMerges(query, Dataset.CHANGES.size()));
        }
        report(
                Work.SCAN,
                watch.times(2)
                        .medians(rivals, rival -> {}, rival -> rival.engine().run(TpchQueries.text(1))));
        report(
                Work.TOTALS,
                watch.times(2)
                        .medians(rivals, rival -> {}, rival -> rival.engine().run(rival.totals())));
    }

    private static void load(Statements rival, String table) {
        rival.engine().run(rival.load(table));
    }

    /** Returns lineitem to its state after the load. */
    private static void undo(Statements rival) {
        if (!rival.isPlain()) {
            String first = Arena.run(
                            rival.engine().folder(),
                            "SELECT snapshot_id FROM main.lineitem.snapshots WHERE parent_id IS NULL")
                    .get(0);
            tidy(rival, "CALL set_current_snapshot('lineitem', %s)".formatted(first));
        }
    }

    private static void tidy(Statements rival, String sql) {
        if (!rival.isPlain()) {
            Arena.run(rival.engine().folder(), sql);
        }
    }

    private void check(String question, Function<Statements, String> query) {
        rivals.forEach(rival -> answers.check(
                question, rival.engine().kind().title(), rival.engine().run(query.apply(rival))));
    }

    private void report(Work work, Map<Statements, Double> medians) {
        report.accept(work, byKind(medians));
    }

    private static Map<Kind, Double> byKind(Map<Statements, Double> medians) {
        var seconds = new EnumMap<Kind, Double>(Kind.class);
        medians.forEach((rival, median) -> seconds.put(rival.engine().kind(), median));
        return seconds;
    }
}
