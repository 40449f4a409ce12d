package dev.growler.tests.interop;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark changes the source of a materialized view, reads the view, and writes to it. */
class SparkViewsTest extends TurnsTest {
    private static final String QUERY = "SELECT k, count(*) AS n, max(v) AS most FROM source GROUP BY k";

    @ParameterizedTest
    @CsvSource({"2, copy-on-write", "3, merge-on-read"})
    void sparksChangesArePickedUp(int version, String mode) throws Exception {
        lake.run(
                "CREATE TABLE source %s AS SELECT (range %% 3)::INT AS k, range::INT AS v FROM range(9); CREATE MATERIALIZED VIEW t AS %s"
                        .formatted(properties(version, mode), QUERY));
        run(Engine.SPARK, "INSERT INTO source VALUES (NULL, 1), (1, 20)");
        run(Engine.SPARK, "UPDATE source SET k = 5 WHERE v = 8");
        run(Engine.SPARK, "DELETE FROM source WHERE v < 1");
        turn(Engine.GROWLER, "REFRESH MATERIALIZED VIEW t INCREMENTAL", "CREATE TEMP TABLE model AS " + QUERY);

        run(Engine.SPARK, "DELETE FROM t WHERE k = 1");
        assertThatThrownBy(() -> lake.run("REFRESH MATERIALIZED VIEW t INCREMENTAL"))
                .hasMessageContaining("something other than a refresh has written to it");
        turn(Engine.GROWLER, "REFRESH MATERIALIZED VIEW t", "SELECT 1");
    }
}
