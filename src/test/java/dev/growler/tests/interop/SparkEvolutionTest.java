package dev.growler.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One engine evolves a table's schema and layout, and the other goes on with it. */
class SparkEvolutionTest extends TurnsTest {
    private static final String ROWS = """
            SELECT CAST(id AS INT) AS id, CAST(id %% 3 AS INT) AS n, CAST(id / 2 AS FLOAT) AS x,
                   CAST(id AS DECIMAL(5, 1)) AS d, DATE '1969-12-30' + CAST(id %% 4 AS INT) AS day, 'old' AS note
            FROM range(%d, %d) AS r(id)""";

    @ParameterizedTest
    @CsvSource({"2, merge-on-read, GROWLER", "3, copy-on-write, SPARK"})
    void schemaAndLayout(int version, String mode, Engine evolver) throws Exception {
        Engine other = evolver.other();
        create(other, "PARTITIONED BY (n) " + properties(version, mode));
        alter(
                evolver,
                "ALTER COLUMN n TYPE BIGINT",
                "ALTER COLUMN x TYPE DOUBLE",
                "ALTER COLUMN d TYPE DECIMAL(20, 1)",
                "RENAME COLUMN x TO y",
                "DROP COLUMN note",
                "ADD COLUMN note STRING");
        run(evolver, "ALTER TABLE t ADD PARTITION FIELD months(day)");
        turn(other, "INSERT INTO @ VALUES (20, 5000000000, 0.1, 1e15, DATE '1969-12-31', 'new')");
        turn(evolver, "DELETE FROM @ WHERE id IN (1, 5)");
        run(evolver, "ALTER TABLE t DROP PARTITION FIELD n");
        run(evolver, "ALTER TABLE t ADD PARTITION FIELD bucket(2, id)");
        turn(other, "UPDATE @ SET note = 'changed' WHERE id % 2 = 0");
        turn(evolver, "UPDATE @ SET y = y + 1 WHERE n = 0");

        assertSameHistory();
    }

    @ParameterizedTest
    @CsvSource({"GROWLER", "SPARK"})
    void nestedFields(Engine evolver) throws Exception {
        lake.run("CREATE TEMP TABLE model (id INT, s STRUCT(a INT, b INT), l STRUCT(a INT, b INT)[])");
        lake.run("INSERT INTO model VALUES (1, (1, 2), [(3, 4), NULL]), (2, NULL, []), (3, (NULL, 5), [(6, 7)])");
        lake.run("CREATE TABLE t AS FROM model");
        for (String struct : List.of("s", "l.element")) {
            for (String edit : List.of("DROP COLUMN %s.a", "RENAME COLUMN %s.b TO a", "ADD COLUMN %s.b STRING")) {
                run(evolver, "ALTER TABLE t " + edit.formatted(struct));
            }
        }
        turn(evolver.other(), "UPDATE t SET s.b = 'x' WHERE id = 3", """
                CREATE OR REPLACE TEMP TABLE model (id INT, s STRUCT(a INT, b TEXT), l STRUCT(a INT, b TEXT)[]);
                INSERT INTO model
                VALUES (1, (2, NULL), [(4, NULL), NULL]), (2, NULL, []), (3, (5, 'x'), [(7, NULL)])""");
    }

    @Test
    void overwrites() throws Exception {
        create(Engine.SPARK, "PARTITIONED BY (n) " + properties(2, "merge-on-read"));
        turn(Engine.SPARK, "DELETE FROM @ WHERE id < 3");
        String fresh = "(%s)".formatted(ROWS.formatted(20, 26));
        turn(
                Engine.GROWLER,
                "INSERT OVERWRITE t PARTITION (n = 1) SELECT * EXCLUDE (n) FROM %s WHERE n = 1".formatted(fresh),
                "DELETE FROM model WHERE n = 1; INSERT INTO model FROM %s WHERE n = 1".formatted(fresh));
        spark.sql(lake, "ALTER TABLE t ADD PARTITION FIELD day");
        turn(
                Engine.GROWLER,
                "SET overwrite_mode = 'dynamic'; INSERT OVERWRITE t FROM %s WHERE id = 20".formatted(fresh),
                "DELETE FROM model WHERE n = 2 AND day = '1969-12-30'; INSERT INTO model FROM %s WHERE id = 20"
                        .formatted(fresh));
        turn(
                Engine.SPARK,
                "INSERT OVERWRITE t " + ROWS.formatted(30, 33),
                "TRUNCATE model; INSERT INTO model " + ROWS.formatted(30, 33));
    }

    @Test
    void tagsBranchesAndSparksViews() throws Exception {
        create(Engine.GROWLER, "");
        lake.run("ALTER TABLE t CREATE TAG first; ALTER TABLE t CREATE BRANCH side; DELETE FROM t WHERE id > 5");
        spark.sql(lake, "DELETE FROM main.t.branch_side WHERE id > 2");
        spark.sql(lake, "CREATE VIEW v AS SELECT n, count(*) AS c FROM t WHERE id > 0 GROUP BY n");

        assertThat(spark.sql(lake, "SELECT count(*) FROM t VERSION AS OF 'first'"))
                .containsExactly(List.of(12));
        assertThat(lake.query("SELECT count(*) FROM t VERSION AS OF 'side'")).containsExactly("3");
        assertThat(lake.query("FROM v ORDER BY n")).containsExactly("0 1", "1 2", "2 2");
    }

    @Override
    List<Filter> filters() throws SQLException {
        return lake.table("t").schema().findField("day") == null
                ? List.of()
                : List.of(
                        lake.filters("t", "id", "2").get(0),
                        lake.filters("t", "day", "DATE '1970-01-01'").get(2));
    }

    private void create(Engine engine, String clauses) throws IOException, SQLException {
        turn(
                engine,
                "CREATE TABLE t USING iceberg %s AS %s".formatted(clauses, ROWS.formatted(0, 12)),
                "CREATE TEMP TABLE model AS " + ROWS.formatted(0, 12));
    }

    private void alter(Engine engine, String... edits) throws IOException, SQLException {
        for (String edit : edits) {
            run(engine, "ALTER TABLE t " + edit);
            lake.run("ALTER TABLE model " + edit);
        }
    }

    private void assertSameHistory() throws IOException, SQLException {
        Table table = lake.table("t");
        assertThat(table.snapshots()).hasSize(5);
        for (Snapshot snapshot : table.snapshots()) {
            Schema columns = table.schemas().get(snapshot.schemaId());
            String past = "t VERSION AS OF " + snapshot.snapshotId();
            Rows.assertSame(
                    "our rows of " + past,
                    lake.rows("FROM " + past, columns),
                    Lake.text(spark.rows(lake, past, columns), columns));
        }
    }
}
