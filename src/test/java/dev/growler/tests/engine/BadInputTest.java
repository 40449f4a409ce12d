package dev.growler.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.common.GrowlerException;
import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad input gets one message that points at its cause, and leaves the folder as it was. */
class BadInputTest {
    @TempDir
    Path folder;

    /** In each statement, {@code ^} marks where the error must point. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            42601 | SELECT 'é😀' FROM t WHERE ^FROM
            42601 | UPDATE t SET id = 1 + ^/ 2 WHERE id = 1
            42601 | CREATE TABLE u (a INT) PARTITIONED ^(a)
            42P01 | SELECT 'é' FROM t JOIN ^missing USING (id)
            42P01 | DELETE FROM ^missing
            42P01 | DELETE FROM t WHERE id IN (FROM ^nowhere.missing)
            3F000 | CREATE TABLE ^nowhere.u (a INT)
            42703 | SELECT 'é😀', ^missing FROM t
            42703 | UPDATE t SET ^missing = 1
            42703 | UPDATE t SET id = ^missing
            42703 | MERGE INTO t USING (SELECT 1 AS k) s ON t.id = ^missing WHEN MATCHED THEN DELETE
            42703 | MERGE INTO t USING (SELECT ^missing) s ON true WHEN MATCHED THEN DELETE
            42704 | SELECT ^missing(id) FROM t
            23502 | INSERT INTO t VALUES (^NULL, NULL, NULL)
            23502 | INSERT INTO t VALUES (2, NULL, ^{a: NULL})
            23502 | UPDATE t SET id = ^NULL
            23502 | CREATE TABLE u (a INT NOT NULL) AS ^SELECT NULL
            22018 | INSERT INTO t VALUES (2, '2026-01-01', NULL), (3, ^'soon', NULL)
            22018 | UPDATE t SET id = ^id + 9999999999
            22018 | MERGE INTO t USING (SELECT 'x' AS k) s ON true WHEN MATCHED THEN UPDATE SET id = ^s.k
            22018 | INSERT INTO t (id) ^SELECT 'x'
            42P16 | CREATE TABLE u (a VARCHAR) PARTITIONED BY (^month(a))
            42P16 | CREATE TABLE u (a ^INTERVAL)
            42P02 | SELECT 1, ^$unset
            58030 | INSERT INTO t FROM ^'no such file.csv'
            58030 | CREATE TABLE u AS FROM ^read_parquet('no such file.parquet')
            """)
    void pointsAtTheCause(String state, String marked) throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("CREATE TABLE t (id INT NOT NULL, day DATE, s STRUCT(a INT NOT NULL)) PARTITIONED BY (day);"
                    + "INSERT INTO t VALUES (1, '2026-01-01', NULL)");
            List<Path> before = warehouse.contents();

            assertThatThrownBy(() -> warehouse.run(marked.replace("^", "")))
                    .isInstanceOfSatisfying(SQLException.class, e -> {
                        assertThat(e.getMessage()).doesNotContain("__growler", "Exception", "LINE ", "read_parquet([");
                        assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(state);
                        assertThat(((GrowlerException) e.getCause()).offset())
                                .as(e.getMessage())
                                .hasValue(marked.indexOf('^'));
                    });
            assertThat(warehouse.contents()).isEqualTo(before);
            assertThat(warehouse.rows("FROM t")).containsExactly("1 2026-01-01 null");
        }
    }

    /** DuckDB's asynchronous writer deadlocked in about one such try in thirty. */
    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aWriteThatFailsMidwayEnds() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("CREATE TABLE t (id INT)");
            for (int i = 0; i < 100; i++) {
                assertThatThrownBy(() -> warehouse.run("INSERT INTO t SELECT 2147000000 + range FROM range(1000000)"))
                        .hasMessageContaining("out of range");
            }
        }
    }
}
