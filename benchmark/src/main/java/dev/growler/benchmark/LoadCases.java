package dev.growler.benchmark;

import static java.util.Objects.requireNonNull;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import dev.growler.benchmark.engine.Kind;
import dev.growler.common.Sql;
import java.util.List;
import java.util.Map;

/** Loads of TPC-H's orders from text, beside DuckDB's conversion of the same file to Parquet. */
record LoadCases(Arena arena, Stopwatch watch, double scale) {
    private static final String TOTALS =
            "SELECT count(*), sum(CAST(o_totalprice AS DECIMAL(15,2))), sum(day(o_orderdate)), sum(length(o_comment)) FROM ";

    void run() {
        String orders = arena.data(scale).literal("orders");
        try (BenchmarkedEngine growler = BenchmarkedEngine.start(Kind.GROWLER, arena.emptyWarehouse("loads"));
                BenchmarkedEngine duck = BenchmarkedEngine.start(Kind.DUCKDB, arena.emptyFolder("texts"))) {
            String json = file(duck, "orders.jsonl");
            String clean = file(duck, "clean.csv");
            String csv = file(duck, "orders.csv");
            duck.run("COPY (FROM %s) TO %s (FORMAT json)".formatted(orders, json));
            duck.run("COPY (SELECT * REPLACE (replace(CAST(o_totalprice AS VARCHAR), '.', ',') AS o_totalprice,"
                    + " strftime(o_orderdate, '%d.%m.%Y') AS o_orderdate) FROM " + orders + ") TO " + csv
                    + " (DELIMITER ';')");
            var answers = new Answers();
            answers.check(TOTALS, "The source", duck.run(TOTALS + orders));
            compare("JSON Lines", json, json, 1.25, growler, duck, answers);
            duck.run("COPY (FROM %s) TO %s".formatted(orders, clean));
            compare("clean CSV", clean, clean, 0, growler, duck, answers);
            String options = "delim = ';', decimal_separator = ',', dateformat = '%d.%m.%Y'";
            compare(
                    "CSV with semicolons, decimal commas and 31.01.2024",
                    csv,
                    "read_csv(%s, %s)".formatted(csv, options),
                    2,
                    growler,
                    duck,
                    answers);
        }
    }

    private void compare(
            String format,
            String file,
            String scan,
            double target,
            BenchmarkedEngine growler,
            BenchmarkedEngine duck,
            Answers answers) {
        String parquet = file(duck, "orders.parquet");
        Map<BenchmarkedEngine, String> loads = Map.of(
                growler,
                "COPY INTO orders FROM " + file,
                duck,
                "COPY (FROM %s) TO %s (COMPRESSION zstd)".formatted(scan, parquet));
        Map<BenchmarkedEngine, Double> seconds = watch.medians(
                List.of(growler, duck),
                engine -> {
                    if (engine.equals(growler)) {
                        growler.run("DROP TABLE IF EXISTS orders PURGE");
                    }
                },
                engine -> engine.run(requireNonNull(loads.get(engine))));
        answers.check(TOTALS, "Growler", growler.run(TOTALS + "orders"));
        answers.check(TOTALS, "DuckDB", duck.run(TOTALS + parquet));
        MarkdownReport.growth(
                "Loading the orders from %s: DuckDB's conversion to Parquet, and COPY INTO".formatted(format),
                requireNonNull(seconds.get(duck)),
                requireNonNull(seconds.get(growler)),
                target);
    }

    private static String file(BenchmarkedEngine engine, String name) {
        return Sql.string(engine.folder().resolve(name).toString()).text();
    }
}
