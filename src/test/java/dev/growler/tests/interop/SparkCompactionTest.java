package dev.growler.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each engine compacts what the other has written, and goes on changing what the other has compacted. */
class SparkCompactionTest extends TurnsTest {
    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void inTurns(int version) throws Exception {
        String rows = "SELECT * FROM (VALUES (1, 'a'), (2, 'a'), (3, 'a'), (4, 'b'), (5, 'b')) AS v(id, region)";
        turn(
                Engine.SPARK,
                "CREATE TABLE t USING iceberg PARTITIONED BY (region) %s AS %s"
                        .formatted(properties(version, "merge-on-read"), rows),
                "CREATE TEMP TABLE model AS " + rows);
        turn(Engine.SPARK, "UPDATE @ SET id = id + 10 WHERE id % 2 = 0");
        assertThat(lake.query("CHECK TABLE t")).containsExactly("main.t ok 4 2 5");
        String lineage = "SELECT id, _row_id, _last_updated_sequence_number FROM t ORDER BY id";
        var before = version == 3 ? spark.sql(lake, lineage) : null;

        turn(Engine.GROWLER, "OPTIMIZE t; CALL rewrite_manifests('t')", "SELECT 1");
        assertThat(lake.query("CHECK TABLE t")).containsExactly("main.t ok 2 0 5");
        if (version == 3) {
            assertThat(spark.sql(lake, lineage)).isEqualTo(before);
        }

        turn(Engine.GROWLER, "DELETE FROM @ WHERE id = 1");
        turn(
                Engine.SPARK,
                "CALL system.rewrite_data_files(table => 'main.t', options => map('rewrite-all', 'true'))",
                "SELECT 1");
        turn(Engine.GROWLER, "OPTIMIZE t", "SELECT 1");
        assertThat(lake.query("CHECK TABLE t")).containsExactly("main.t ok 2 0 4");
    }
}
