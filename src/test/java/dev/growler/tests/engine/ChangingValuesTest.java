package dev.growler.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.planner.filter.Volatility;
import dev.growler.tests.PlainDuck;
import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What scripts cannot say about values that change from one evaluation to the next. */
class ChangingValuesTest {
    @TempDir
    Path folder;

    @Test
    void knowsEveryVolatileFunction() throws SQLException {
        try (Connection duck = PlainDuck.connect(folder)) {
            assertThat(Warehouse.rows(
                            duck, "SELECT DISTINCT function_name FROM duckdb_functions() WHERE stability = 'VOLATILE'"))
                    .containsExactlyInAnyOrderElementsOf(Volatility.FUNCTIONS);
            assertThat(
                            Warehouse.rows(
                                    duck,
                                    "SELECT function_name FROM duckdb_functions() WHERE stability = 'CONSISTENT_WITHIN_QUERY' OR regexp_matches(macro_definition, 'now\\(|current_(time|date)')"))
                    .isSubsetOf(Volatility.STABLE_FUNCTIONS);
        }
    }

    @Test
    void theClockStandsStillUntilAManualCommit() throws SQLException {
        try (var lake = new Warehouse(folder)) {
            lake.connection().setAutoCommit(false);
            lake.run("CREATE TABLE times AS SELECT now() AS t; INSERT INTO times SELECT current_timestamp");
            lake.connection().commit();
            lake.run("INSERT INTO times SELECT now()");
            assertThat(lake.rows("SELECT count(*) FROM times GROUP BY t ORDER BY t"))
                    .containsExactly("2", "1");
        }
    }
}
