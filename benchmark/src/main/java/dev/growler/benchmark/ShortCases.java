package dev.growler.benchmark;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import dev.growler.benchmark.engine.Kind;
import dev.growler.common.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Statements whose time goes into planning. Both engines run in this process, as a pipe to another would hide the difference. */
record ShortCases(Arena arena, Stopwatch watch, double scale) {
    private static final int LOOK_UPS = 500;
    private static final String ITEMS =
            "CREATE OR REPLACE TABLE items (id BIGINT, name VARCHAR, price DECIMAL(10,2), day DATE)";

    void run() {
        Path warehouse = arena.emptyWarehouse("short");
        try (Connection growler = DriverManager.getConnection("jdbc:growler:" + warehouse);
                Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
            lookUps(duck, growler);
            nestedViews(growler);
            values(duck, growler);
            memoryOfValues();
        } catch (SQLException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    private void lookUps(Connection duck, Connection growler) {
        String rows = "SELECT range AS id, 'nation ' || range AS name, range % 5 AS region FROM range(25)";
        Sql file = Sql.string(
                arena.emptyFolder("short-files").resolve("nation.parquet").toString());
        value(duck, "COPY (%s) TO %s".formatted(rows, file));
        value(growler, "CREATE TABLE nation AS " + rows);
        Map<Connection, Double> seconds = watch.times(2).medians(List.of(duck, growler), engine -> {}, engine -> {
            Object table = engine.equals(duck) ? file : "nation";
            for (int i = 0; i < LOOK_UPS; i++) {
                Answers.expect(
                        value(engine, "SELECT name FROM %s WHERE id = %d".formatted(table, i % 25)),
                        "nation " + i % 25);
            }
        });
        List<Double> both = List.copyOf(seconds.values());
        MarkdownReport.growth(
                "A look-up in a table of 25 rows: DuckDB on Parquet, and Growler",
                both.get(0) / LOOK_UPS,
                both.get(1) / LOOK_UPS,
                2);
    }

    private void nestedViews(Connection growler) {
        value(growler, "CREATE VIEW level1 AS SELECT id, 1 AS depth FROM nation");
        for (int depth = 2; depth <= 100; depth++) {
            value(
                    growler,
                    "CREATE VIEW level%d AS SELECT id, depth + 1 AS depth FROM level%d".formatted(depth, depth - 1));
        }
        List<Double> both = List.copyOf(watch.times(3)
                .medians(
                        List.of(10, 100),
                        depth -> {},
                        depth -> Answers.expect(
                                value(growler, "SELECT depth FROM level%d WHERE id = 7".formatted(depth)),
                                depth.toString()))
                .values());
        MarkdownReport.growth("A query of views on views: 10 and 100 deep", both.get(0), both.get(1), 12);
    }

    private void values(Connection duck, Connection growler) {
        int rows = (int) (20_000 * scale);
        String insert = insert(rows);
        List<Double> both = List.copyOf(
                watch.medians(List.of(duck, growler), engine -> value(engine, ITEMS), engine -> value(engine, insert))
                        .values());
        String totals = "SELECT concat_ws(' ', count(DISTINCT name), sum(id), sum(price), max(day)) FROM items";
        Answers.expect(value(growler, totals), value(duck, totals));
        MarkdownReport.growth(
                String.format(Locale.ROOT, "INSERT of %,d rows of VALUES: DuckDB, and Growler", rows),
                both.get(0),
                both.get(1),
                1.5);
    }

    private void memoryOfValues() throws IOException {
        int rows = (int) (50_000 * scale);
        try (BenchmarkedEngine growler =
                BenchmarkedEngine.start(Kind.GROWLER, arena.emptyWarehouse("short-values"), "?memory_limit=1GB")) {
            growler.run(ITEMS);
            growler.run(insert(rows));
            Answers.expect(growler.value("SELECT count(DISTINCT id) FROM items"), String.valueOf(rows));
            MarkdownReport.figure(
                    String.format(
                            Locale.ROOT,
                            "Peak memory of a process that inserts %,d rows of VALUES under a limit of 1 GB, in GB",
                            rows),
                    growler.process().peakBytes() / 1e9,
                    1);
        }
    }

    private static String insert(int rows) {
        return IntStream.range(0, rows)
                .mapToObj(i -> "(%d, 'item %d', %d.25, DATE '%s')"
                        .formatted(i, i, i % 1000, LocalDate.ofEpochDay(19_000 + i % 365)))
                .collect(Collectors.joining(", ", "INSERT INTO items VALUES ", ""));
    }

    /** Runs a statement, and gives its last row's first value, if it has rows. */
    static String value(Connection connection, String sql) {
        try (Statement statement = connection.createStatement()) {
            String value = "";
            if (statement.execute(sql)) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    value = rows.getString(1);
                }
            }
            return value;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
