package dev.growler.benchmark;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import dev.growler.benchmark.engine.Kind;
import dev.growler.benchmark.engine.PeerProcess;
import dev.growler.benchmark.tpch.Dataset;
import dev.growler.benchmark.tpch.TpchQueries;
import dev.growler.common.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The 22 queries on embedded ClickHouse, which reads Growler's tables. Node must find the package chdb through NODE_PATH. */
record ClickHouseQueries(Arena arena, double scale) {
    void run() {
        Dataset data = arena.data(scale);
        Path warehouse = arena.warehouse("clickhouse", data);
        try (BenchmarkedEngine growler =
                        BenchmarkedEngine.start(Kind.GROWLER, warehouse, "?" + BenchmarkedEngine.FROM_FILES);
                var clickHouse = new PeerProcess(
                        "ClickHouse",
                        List.of("node", "benchmark/src/main/js/clickhouse_peer.js", warehouse.toString()),
                        Map.of())) {
            for (String table : Dataset.TABLES) {
                growler.run(new Statements(growler, data).load(table));
                Sql folder = Sql.string(warehouse.resolve("main").resolve(table).toString());
                clickHouse.ask(
                        Map.of("sql", "CREATE VIEW %s AS SELECT * FROM icebergLocal(%s)".formatted(table, folder)));
            }
            double ours = 0;
            double theirs = 0;
            for (int number = 1; number <= TpchQueries.COUNT; number++) {
                String query = TpchQueries.text(number);
                long start = System.nanoTime();
                int rows = growler.run(query).size();
                long turn = System.nanoTime();
                // ClickHouse rounds decimals and their literals in other ways, so only the numbers of rows can agree.
                Answers.expect(
                        String.valueOf(clickHouse.ask(Map.of("sql", query)).size()), String.valueOf(rows));
                ours += (turn - start) / 1e9;
                theirs += (System.nanoTime() - turn) / 1e9;
            }
            MarkdownReport.growth(
                    "The 22 queries for the first time: ClickHouse on the same tables, and Growler", theirs, ours, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
