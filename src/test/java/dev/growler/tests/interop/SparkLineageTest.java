package dev.growler.tests.interop;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Version 3's row lineage and deletion vectors, as Spark sees them after our changes. */
class SparkLineageTest extends TurnsTest {
    private static final String ROWS = "SELECT CAST(id AS INT) AS id, 0 AS n FROM range(%d, %d) AS r(id)";

    private record Lineage(long rowId, long sequence) {}

    private final Set<Long> usedRowIds = new HashSet<>();
    private Map<Integer, Lineage> rows = Map.of();

    @ParameterizedTest
    @CsvSource({"merge-on-read, parquet", "copy-on-write, parquet", "copy-on-write, avro", "merge-on-read, orc"})
    void rowsKeepTheirIds(String mode, String format) throws Exception {
        lake.run("CREATE TABLE t (id INT, n INT) PARTITIONED BY (truncate(10, n)) " + properties(3, mode));
        lake.run("ALTER TABLE t SET TBLPROPERTIES ('write.format.default' = '%s')".formatted(format));
        change(Engine.GROWLER, "INSERT INTO t " + ROWS.formatted(0, 8), Set.of(), 8);
        change(Engine.SPARK, "INSERT INTO t " + ROWS.formatted(8, 16), Set.of(), 16);
        change(Engine.GROWLER, "UPDATE t SET n = 1 WHERE id IN (1, 2, 9)", Set.of(1, 2, 9), 16);
        change(Engine.SPARK, "DELETE FROM t WHERE id IN (3, 10)", Set.of(), 14);
        change(Engine.GROWLER, """
                MERGE INTO t USING (VALUES (2), (4), (11), (20), (21)) AS s(id) ON t.id = s.id
                WHEN MATCHED AND s.id = 4 THEN DELETE
                WHEN MATCHED THEN UPDATE SET n = 50
                WHEN NOT MATCHED THEN INSERT VALUES (s.id, 50)""", Set.of(2, 11), 15);
        change(Engine.GROWLER, "DELETE FROM t WHERE id IN (5, 20)", Set.of(), 13);
    }

    @Test
    void rowsKeepTheirIdsThroughAnErasure() throws Exception {
        lake.run("CREATE TABLE t (id INT, n INT) " + properties(3, "merge-on-read"));
        change(Engine.GROWLER, "INSERT INTO t " + ROWS.formatted(0, 8), Set.of(), 8);
        change(Engine.GROWLER, "INSERT INTO t " + ROWS.formatted(8, 16), Set.of(), 16);
        change(Engine.GROWLER, "ERASE FROM t WHERE id = 3", Set.of(), 15);
        change(Engine.SPARK, "INSERT INTO t " + ROWS.formatted(16, 18), Set.of(), 17);
    }

    @Test
    void anUpgradeFoldsPositionDeletesIntoVectors() throws Exception {
        turn(
                Engine.SPARK,
                "CREATE TABLE t USING iceberg %s AS SELECT /*+ COALESCE(1) */ * FROM (%s)"
                        .formatted(properties(2, "merge-on-read"), ROWS.formatted(0, 10)),
                "CREATE TEMP TABLE model AS " + ROWS.formatted(0, 10));
        turn(Engine.SPARK, "DELETE FROM @ WHERE id = 1");
        lake.run("ALTER TABLE t SET TBLPROPERTIES ('format-version' = '3')");
        turn(Engine.GROWLER, "UPDATE @ SET n = 1 WHERE id = 2");

        assertThat(spark.sql(lake, "SELECT file_format, record_count FROM main.t.delete_files"))
                .containsExactly(List.of("PUFFIN", 2));
        rows = lineage();
        assertThat(rows.values().stream().map(Lineage::rowId)).hasSize(9).doesNotHaveDuplicates();
        rows.values().forEach(row -> usedRowIds.add(row.rowId()));
        change(Engine.GROWLER, "UPDATE t SET n = 2 WHERE id IN (2, 3)", Set.of(2, 3), 9);
    }

    private void change(Engine engine, String statement, Set<Integer> updated, int count)
            throws IOException, SQLException {
        run(engine, statement);
        long sequence = lake.table("t").currentSnapshot().sequenceNumber();
        Map<Integer, Lineage> before = rows;
        rows = lineage();
        assertThat(rows).as(statement).hasSize(count).allSatisfy((id, row) -> {
            Lineage earlier = before.get(id);
            if (earlier == null) {
                assertThat(usedRowIds.add(row.rowId())).as("%s is new", row).isTrue();
                assertThat(row.sequence()).isEqualTo(sequence);
            } else {
                assertThat(row).isEqualTo(updated.contains(id) ? new Lineage(earlier.rowId(), sequence) : earlier);
            }
        });
        List<List<?>> deletes = spark.sql(lake, "SELECT file_format, referenced_data_file FROM main.t.delete_files");
        assertThat(deletes).as("deletes after %s", statement).doesNotHaveDuplicates();
        List<String> live =
                lake.files("t").stream().map(file -> file.location()).toList();
        assertThat(deletes).allMatch(file -> file.get(0).equals("PUFFIN") && live.contains((String) file.get(1)));
    }

    private Map<Integer, Lineage> lineage() throws IOException {
        return spark.sql(lake, "SELECT id, _row_id, _last_updated_sequence_number FROM t").stream()
                .collect(toMap(
                        row -> (Integer) row.get(0),
                        row -> new Lineage(((Number) row.get(1)).longValue(), ((Number) row.get(2)).longValue())));
    }
}
