package dev.growler.tests.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Materialized views over random changes, each compared with its query after every refresh. {@code -Dproperty.refreshes} says about how
 * many to make, and {@code -Dproperty.seed} is as in {@link RandomStatementsTest}.
 */
@Tag("long")
class RandomViewsTest {
    private static final long SEED = Long.getLong("property.seed", 1);
    private static final int VIEWS = 4;
    private static final int ROUNDS = 6;
    private static final int WAREHOUSES =
            (Integer.getInteger("property.refreshes", 48) + VIEWS * ROUNDS - 1) / (VIEWS * ROUNDS);
    private static final List<String> TABLES = List.of("a", "b", "c");

    /** The only reasons for which one of these views may be computed in full. */
    private static final String EXCUSES =
            "table main.[abc] has been rolled back or replaced|snapshots of table main.\\w+ have expired";

    private static final AtomicInteger INCREMENTAL = new AtomicInteger();
    private static final AtomicInteger FULL = new AtomicInteger();

    static LongStream seeds() {
        return LongStream.iterate(SEED, seed -> new SplittableRandom(seed).nextLong())
                .limit(WAREHOUSES);
    }

    @AfterAll
    static void mostRefreshesWereIncremental() {
        System.out.printf("%d refreshes were incremental, and %d full%n", INCREMENTAL.get(), FULL.get());
        assertThat(INCREMENTAL.get()).isGreaterThan(2 * FULL.get());
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    @Execution(ExecutionMode.CONCURRENT)
    void viewsHaveTheRowsOfTheirQueries(long seed, @TempDir Path folder) throws SQLException {
        var script = new StringBuilder();
        try (var warehouse = new Warehouse(folder, Map.of("threads", "1"))) {
            new Game(new Dice(seed), warehouse, script).play();
        } catch (SQLException | RuntimeException | AssertionError e) {
            throw new AssertionError(
                    "Repeat with -Dproperty.seed=%d -Dproperty.refreshes=1%n%s%n%s"
                            .formatted(seed, e.getMessage(), script),
                    e);
        }
    }

    private record Game(Dice dice, Warehouse warehouse, StringBuilder script) {
        void play() throws SQLException {
            for (String table : TABLES) {
                run("CREATE TABLE %s (k BIGINT, g VARCHAR, v BIGINT, d DATE) %s".formatted(table, layout()));
                run(insert(table, 8));
            }
            var sources = new ArrayList<>(TABLES);
            var queries = new RandomQueries(dice, sources);
            run("CREATE VIEW plain AS " + queries.query(1));
            sources.add("plain");
            var views = new LinkedHashMap<String, String>();
            for (int i = 0; i < VIEWS; i++) {
                String view = "m" + i;
                views.put(view, queries.query(i < 2 ? dice.between(2, 3) : 2));
                run("CREATE MATERIALIZED VIEW %s %s AS %s".formatted(view, layout(), views.get(view)));
                if (Long.parseLong(warehouse.value("SELECT count(*) FROM " + view)) < 40) {
                    sources.add(view);
                }
            }
            for (int round = 0; round < ROUNDS; round++) {
                for (int changes = dice.between(2, 4); changes > 0; changes--) {
                    change(dice.pick(TABLES), queries);
                }
                refresh();
                for (Map.Entry<String, String> view : views.entrySet()) {
                    assertThat(warehouse.rows("FROM %s ORDER BY ALL".formatted(view.getKey())))
                            .as(view.getKey())
                            .isEqualTo(warehouse.rows("FROM (%s) ORDER BY ALL".formatted(view.getValue())));
                }
            }
        }

        private void refresh() throws SQLException {
            run("SET VARIABLE began = now() - INTERVAL 1 MILLISECOND; REFRESH ALL MATERIALIZED VIEWS");
            for (String refresh : warehouse.rows(
                    "SELECT if(stale, 'stale', coalesce(last_refresh_reason, 'none')) FROM materialized_views() WHERE stale OR last_refresh_time >= $began")) {
                assertThat(refresh).matches("none|" + EXCUSES);
                (refresh.equals("none") ? INCREMENTAL : FULL).incrementAndGet();
            }
        }

        private void change(String table, RandomQueries queries) throws SQLException {
            String filter = queries.filter(table) + (dice.oneIn(3) ? "" : " AND v < " + dice.below(7));
            run(
                    switch (dice.below(40)) {
                        case 0 ->
                            "RESTORE TABLE %s TO VERSION AS OF %s"
                                    .formatted(
                                            table,
                                            dice.pick(warehouse.rows(
                                                    "SELECT snapshot_id FROM %s.snapshots ORDER BY committed_at"
                                                            .formatted(table))));
                        case 1 -> "VACUUM %s RETAIN 0 HOURS".formatted(table);
                        case 2, 3, 4, 5 -> "OPTIMIZE " + table;
                        case 6 ->
                            "OPTIMIZE m%d; VACUUM m%d RETAIN 0 HOURS".formatted(dice.below(VIEWS), dice.below(VIEWS));
                        default ->
                            dice.pick(
                                    insert(table, 3),
                                    insert(table, 1),
                                    "DELETE FROM %s WHERE %s".formatted(table, filter),
                                    "UPDATE %s SET %s WHERE %s"
                                            .formatted(
                                                    table,
                                                    dice.pick("k = " + k(), "v = v + 1", "g = " + g(), "d = d + 20"),
                                                    filter));
                    });
        }

        private String layout() {
            return dice.pick("", "", "PARTITIONED BY (month(d))", "PARTITIONED BY (bucket(2, k))")
                    + dice.pick(
                            "",
                            "",
                            " TBLPROPERTIES ('format-version' = '3')",
                            " TBLPROPERTIES ('write.delete.mode' = 'copy-on-write', 'write.update.mode' = 'copy-on-write', 'write.merge.mode' = 'copy-on-write')");
        }

        private String insert(String table, int rows) {
            return "INSERT INTO %s VALUES %s"
                    .formatted(
                            table,
                            dice.list(
                                    rows,
                                    rows + 1,
                                    () -> "(%s, %s, %s, %s)"
                                            .formatted(
                                                    k(),
                                                    g(),
                                                    dice.oneIn(8) ? "NULL" : dice.below(6),
                                                    dice.pick(
                                                            "'2026-01-20'", "'2026-01-21'", "'2026-02-01'", "NULL"))));
        }

        private String k() {
            return dice.oneIn(6) ? "NULL" : String.valueOf(dice.below(6));
        }

        private String g() {
            return dice.pick("'a'", "'A'", "'b'", "NULL");
        }

        private void run(String statement) throws SQLException {
            script.append(statement).append(";\n");
            warehouse.run(statement);
        }
    }
}
