package dev.growler.tests.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Refreshes that race one another, and that are killed. A view of all rows would show any that was lost or doubled. */
class RivalRefreshesTest {
    private static final String SETUP = """
        CREATE TABLE t AS SELECT 1 AS k, 0 AS v;
        CREATE MATERIALIZED VIEW copied AS FROM t WHERE v >= 0;
        CREATE MATERIALIZED VIEW counted AS SELECT k, count(*) AS n FROM copied GROUP BY k;
        """;
    private static final String REFRESH = "REFRESH ALL MATERIALIZED VIEWS INCREMENTAL";
    private static final String STATE = "SELECT (SELECT count(*) FROM copied), (SELECT sum(n) FROM counted)";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"1, 1", "-1, 1", "1, -1"})
    void theSecondOfTwoRefreshesConflictsEvenIfOneChangesNoRow(int first, int second) throws SQLException {
        try (var early = new Warehouse(folder);
                var late = new Warehouse(folder)) {
            early.run(SETUP + "INSERT INTO t VALUES (1, %d); BEGIN; %s".formatted(first, REFRESH));
            late.run("UPDATE t SET v = %d WHERE v <> 0; %s".formatted(second, REFRESH));
            assertThatThrownBy(() -> early.run("COMMIT"))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("40001"));
            early.run(REFRESH);
            assertThat(early.value(STATE)).isEqualTo(second > 0 ? "2 2" : "1 1");
        }
    }

    @Test
    void aRefreshFromUncommittedRowsConflictsWithAnyWriterOfTheirTable() throws SQLException {
        try (var early = new Warehouse(folder);
                var late = new Warehouse(folder)) {
            String work = "BEGIN; INSERT INTO t VALUES (1, 1); " + REFRESH;
            early.run(SETUP + work);
            late.run("INSERT INTO t VALUES (2, 1)");
            assertThatThrownBy(() -> early.run("COMMIT"))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("40001"));
            early.run(work + "; COMMIT");
            assertThat(early.value(STATE)).isEqualTo("3 3");
        }
    }

    @Test
    void aWriterOfASourceThatTheRefreshOnlyReadIsNoConflict() throws SQLException {
        try (var early = new Warehouse(folder);
                var late = new Warehouse(folder)) {
            early.run(SETUP + "INSERT INTO t VALUES (1, 1); BEGIN; " + REFRESH);
            late.run("INSERT INTO t VALUES (2, 1)");
            early.run("COMMIT; " + REFRESH);
            assertThat(early.value(STATE)).isEqualTo("3 3");
        }
    }

    @Tag("long")
    @Test
    void writersThatAllRefresh() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run(SETUP);
            ExecutorService pool = Executors.newCachedThreadPool();
            List<Callable<Integer>> writers = IntStream.range(0, 4)
                    .<Callable<Integer>>mapToObj(writer -> () -> {
                        try (var own = new Warehouse(folder, Map.of("threads", "1"))) {
                            for (int round = 0; round < 3; round++) {
                                own.run(
                                        "INSERT INTO t VALUES (%d, 1); %s; COPY INTO t FROM (SELECT 1 AS k, 2 AS v) WITH (refresh = true)"
                                                .formatted(writer, REFRESH));
                            }
                            return writer;
                        }
                    })
                    .toList();
            for (Future<Integer> writer : pool.invokeAll(writers)) {
                writer.get();
            }
            pool.shutdown();
            warehouse.run(REFRESH);
            assertThat(warehouse.value(STATE)).isEqualTo("25 25");
        }
    }

    @Tag("long")
    @Test
    void aKillLeavesBothViewsOldOrBothNew() throws Exception {
        var states = new ArrayList<String>();
        for (Path killed :
                KilledStatement.atManySteps(folder, SETUP + "INSERT INTO t VALUES (1, 1), (2, 1)", REFRESH)) {
            try (var warehouse = new Warehouse(killed, Map.of("threads", "1"))) {
                states.add(warehouse.value(STATE));
                warehouse.run(REFRESH);
                assertThat(warehouse.value(STATE)).isEqualTo("3 3");
            }
        }
        assertThat(states.stream().distinct()).containsExactly("1 1", "3 3");
    }
}
