package dev.growler.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Short queries leave their views in DuckDB, and others what followed from their plans. Neither may hide a change. */
class ShortQueriesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"0", "1", "64"})
    void eachSeesWhatARivalHasCommitted(String tables) throws SQLException {
        try (var reader = new Warehouse(folder, Map.of("cache.tables", tables));
                var rival = new Warehouse(folder)) {
            rival.run("CREATE TABLE t AS SELECT 1 AS n; CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 10 AS n");
            assertThat(reader.value("SELECT n FROM t")).isEqualTo("1");
            assertThat(reader.value("SELECT n FROM s.t")).isEqualTo("10");
            assertThat(reader.value("SELECT a.n + b.n FROM t a, s.t b")).isEqualTo("11");

            rival.run("INSERT OVERWRITE t VALUES (2); ALTER TABLE s.t RENAME COLUMN n TO m");
            assertThat(reader.value("SELECT a.n + b.m FROM t a, s.t b")).isEqualTo("12");

            rival.run("INSERT INTO t VALUES (3); DROP TABLE s.t; CREATE VIEW s.t AS SELECT 20 AS m");
            assertThat(reader.value("SELECT sum(n) FROM t")).isEqualTo("5");
            assertThat(reader.value("SELECT m FROM s.t")).isEqualTo("20");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"FROM t", "FROM 't'", "FROM query_table('T')", "SELECT (DESC t)", "CREATE TEMP TABLE c AS FROM t"
            })
    void aDroppedTableIsGone(String statement) throws SQLException {
        try (var reader = new Warehouse(folder);
                var rival = new Warehouse(folder)) {
            rival.run("CREATE TABLE t AS SELECT 1 AS n");
            assertThat(reader.value("FROM t")).isEqualTo("1");
            rival.run("DROP TABLE t");
            assertThat(reader.value("SELECT 7")).isEqualTo("7");
            assertThatThrownBy(() -> reader.run(statement)).hasMessageContaining("does not exist");
        }
    }

    @Test
    void aCopyInMemoryLastsOnlyAsLongAsItsVersion() throws SQLException {
        String file = folder.resolve("rows.parquet").toString();
        try (var reader = new Warehouse(folder.resolve("lake"));
                var rival = new Warehouse(folder.resolve("lake"))) {
            String adopt =
                    "DROP TABLE IF EXISTS t; COPY (SELECT %2$d AS n) TO '%1$s'; CREATE TABLE t (n INTEGER); CALL add_files('t', '%1$s')";
            List<String> changes = List.of(
                    adopt.formatted(file, 0),
                    adopt.formatted(file, 1),
                    "INSERT OVERWRITE t VALUES (2)",
                    "UPDATE t SET n = 3");
            for (int version = 0; version < changes.size(); version++) {
                rival.run(changes.get(version));
                for (int run = 0; run < 6; run++) {
                    assertThat(reader.value("SELECT n FROM t")).isEqualTo(String.valueOf(version));
                }
            }
            rival.run("ALTER TABLE t RENAME COLUMN n TO m; ALTER TABLE t ADD COLUMN n INTEGER");
            assertThat(reader.value("SELECT m + coalesce(n, 10) FROM t")).isEqualTo("13");
        }
    }

    @Test
    void theConnectionsOwnChangesCount() throws SQLException {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("CREATE TABLE t AS SELECT 1 AS n; CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 2 AS n");
            assertThat(warehouse.value("FROM s.t")).isEqualTo("2");
            warehouse.run("USE s");
            assertThat(warehouse.value("FROM t")).isEqualTo("2");
            warehouse.run("BEGIN; INSERT OVERWRITE t VALUES (3)");
            assertThat(warehouse.value("FROM t")).isEqualTo("3");
            warehouse.run("ROLLBACK");
            assertThat(warehouse.value("FROM t")).isEqualTo("2");
            warehouse.run("USE main");
            assertThat(warehouse.value("FROM t")).isEqualTo("1");
            warehouse.run("CREATE TEMP TABLE t AS SELECT 4 AS n");
            assertThat(warehouse.value("FROM t")).isEqualTo("4");
        }
    }

    /** A statement for a rival to run, or else the reader, and what the same query gives after it. */
    private record Step(boolean byRival, String statement, String answer) {}

    @ParameterizedTest
    @ValueSource(strings = {"0", "1", "1000"})
    void aRepeatedQuerySeesEveryChange(String plans) throws SQLException {
        List<Step> steps = List.of(
                new Step(true, "CREATE VIEW v AS SELECT n FROM t WHERE moment < '2024-01-02 06:00'", "1"),
                new Step(true, "INSERT INTO t VALUES (4, '2024-01-01 00:00:00+00')", "5"),
                new Step(false, "SET TimeZone = 'America/New_York'", "7"),
                new Step(true, "CREATE OR REPLACE VIEW v AS SELECT n FROM t WHERE n = 2", "2"),
                new Step(
                        true,
                        "ALTER TABLE t RENAME COLUMN n TO m; ALTER TABLE t ADD COLUMN n INTEGER; UPDATE t SET n = 2 WHERE m <> 2",
                        "4"),
                new Step(
                        false, "CREATE SCHEMA s; CREATE VIEW s.v AS SELECT m AS n FROM main.t WHERE m = 1; USE s", "1"),
                new Step(false, "CREATE TEMP VIEW v AS SELECT m AS n FROM lake.main.t WHERE m > 1", "6"));
        try (var reader = new Warehouse(folder, Map.of("cache.plans", plans));
                var rival = new Warehouse(folder)) {
            rival.run(
                    "CREATE TABLE t (n INTEGER, moment TIMESTAMPTZ); INSERT INTO t VALUES (1, '2024-01-02 00:00:00+00'); INSERT INTO t VALUES (2, '2024-01-02 08:00:00+00')");
            for (Step step : steps) {
                (step.byRival() ? rival : reader).run(step.statement());
                for (int run = 0; run < 2; run++) {
                    assertThat(reader.value("SELECT sum(n) FROM v"))
                            .as(step.statement())
                            .isEqualTo(step.answer());
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "now()",
                "current_timestamp",
                "ago(INTERVAL 0 SECOND)",
                "localtimestamp",
                "current_localtimestamp()"
            })
    void aRepeatedQueryReadsTheClockAgain(String clock) throws SQLException {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run(
                    "CREATE TABLE t (moment TIMESTAMP); INSERT INTO t VALUES (now()); CREATE VIEW v AS FROM t WHERE moment <= CAST(%s AS TIMESTAMP)"
                            .formatted(clock));
            for (String rows : List.of("2", "3")) {
                warehouse.run("INSERT INTO t VALUES (now())");
                assertThat(warehouse.value("SELECT count(moment) FROM v")).isEqualTo(rows);
            }
        }
    }
}
