package dev.growler.benchmark;

import dev.growler.benchmark.tpch.Dataset;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The refresh of daily revenue by nation, at the scale and at ten times that, after the same change. TPC-H scatters its order numbers
 * over all dates. Here they rise with the date, as a shop's do, so that recent orders and their lines lie in few files.
 */
record ViewCases(Arena arena, Stopwatch watch, double scale) {
    private static final String REVENUE = """
        SELECT o_orderdate AS day, c_nationkey AS nation, sum(l_extendedprice * (1 - l_discount)) AS revenue
        FROM lineitem JOIN orders ON l_orderkey = o_orderkey JOIN customer ON o_custkey = c_custkey GROUP BY ALL""";

    /** More than TPC-H's highest order number at scale 10. */
    private static final long KEYS_PER_DAY = 60_000_001;

    private static final int RECENT_DAYS = 30;

    private record Shop(Connection growler) {
        String run(String sql) {
            return ShortCases.value(growler, sql);
        }
    }

    void run() {
        try (Connection small = open(scale);
                Connection large = open(10 * scale)) {
            List<Shop> shops = List.of(new Shop(small), new Shop(large));
            List<Double> both = List.copyOf(watch.times(4)
                    .medians(shops, this::change, shop -> shop.run("REFRESH MATERIALIZED VIEW revenue"))
                    .values());
            for (Shop shop : shops) {
                Answers.expect(shop.run("SELECT last_refresh_mode FROM materialized_views()"), "incremental");
                Answers.expect(shop.run("SELECT count(*) FROM ((FROM revenue) EXCEPT (%s))".formatted(REVENUE)), "0");
            }
            List<Shop> largest = shops.subList(1, 2);
            double full = watch.medians(largest, shop -> {}, shop -> shop.run("REFRESH MATERIALIZED VIEW revenue FULL"))
                    .values()
                    .iterator()
                    .next();
            MarkdownReport.growth(
                    "Daily revenue at ten times the scale: refreshed in full, and incrementally",
                    full,
                    both.get(1),
                    0.1);
            MarkdownReport.growth(
                    "The incremental refresh: at the scale, and at ten times that", both.get(0), both.get(1), 2);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private Connection open(double size) throws SQLException {
        Dataset data = arena.data(size);
        Connection growler = DriverManager.getConnection("jdbc:growler:" + arena.emptyWarehouse("views-" + size));
        String key = "(o_orderdate - DATE '1992-01-01')::BIGINT * %d + o_orderkey".formatted(KEYS_PER_DAY);
        Stream.of(
                        "CREATE TABLE customer AS FROM " + data.literal("customer"),
                        "CREATE TABLE orders PARTITIONED BY (month(o_orderdate)) AS SELECT * REPLACE (%s AS o_orderkey) FROM %s"
                                .formatted(key, data.literal("orders")),
                        "CREATE TABLE lineitem PARTITIONED BY (truncate(%d, l_orderkey)) AS SELECT l.* REPLACE (%s AS l_orderkey) FROM %s l JOIN %s ON l_orderkey = o_orderkey"
                                .formatted(
                                        RECENT_DAYS * KEYS_PER_DAY,
                                        key,
                                        data.literal("lineitem"),
                                        data.literal("orders")),
                        "CREATE MATERIALIZED VIEW revenue AS " + REVENUE)
                .forEach(statement -> ShortCases.value(growler, statement));
        return growler;
    }

    /** Adds as many orders as a day has at the larger scale, and changes as many as 0.1% of its recent ones. */
    private void change(Shop shop) {
        long perDay = Math.round(6_234 * scale);
        shop.run("SET VARIABLE today = (SELECT max(o_orderdate) + 1 FROM orders)");
        shop.run(
                "CREATE OR REPLACE TEMP TABLE model AS FROM orders WHERE o_orderdate < DATE '1992-02-01' ORDER BY o_orderkey LIMIT "
                        + perDay);
        String key = "($today - DATE '1992-01-01')::BIGINT * %d + o_orderkey %% %1$d".formatted(KEYS_PER_DAY);
        shop.run("INSERT INTO orders SELECT * REPLACE (%s AS o_orderkey, $today AS o_orderdate) FROM model"
                .formatted(key));
        shop.run(
                "INSERT INTO lineitem SELECT l.* REPLACE (%s AS l_orderkey) FROM lineitem l JOIN model ON l_orderkey = o_orderkey"
                        .formatted(key));
        String changed = shop.run(
                "SELECT string_agg(o_orderkey, ', ') FROM (FROM orders WHERE o_orderdate >= $today - %d ORDER BY hash(o_orderkey, $today) LIMIT %d)"
                        .formatted(RECENT_DAYS, Math.max(1, perDay * RECENT_DAYS / 1000)));
        shop.run("UPDATE orders SET o_custkey = o_custkey // 2 + 1 WHERE o_orderkey IN (%s)".formatted(changed));
        shop.run("UPDATE lineitem SET l_discount = l_discount + 0.01 WHERE l_orderkey IN (%s)".formatted(changed));
    }
}
