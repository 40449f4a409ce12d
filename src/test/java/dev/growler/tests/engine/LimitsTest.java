package dev.growler.tests.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.common.SqlState;
import dev.growler.tests.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Statements that are very deep or very long either work, or fail in a way that leaves the connection usable. */
@Tag("long")
class LimitsTest {
    private static final int SMALL_STACK_BYTES = 160 << 10;

    private Warehouse warehouse;

    @BeforeEach
    void open(@TempDir Path folder) throws SQLException {
        warehouse = new Warehouse(folder);
        warehouse.run("CREATE TABLE t AS SELECT 1 AS i");
    }

    @AfterEach
    void close() throws SQLException {
        warehouse.close();
    }

    @Test
    void deepStatementsRunFromAThreadWithASmallStack() throws Exception {
        var values = new FutureTask<>(() -> List.of(
                warehouse.value(nested(600, "FROM (", "FROM t", ")")),
                warehouse.value("SELECT i" + " + i".repeat(300) + " FROM t"),
                warehouse.value("SELECT " + nested(150, "{a: ", "1", "}")),
                warehouse.value("SELECT '" + nested(300, "[", "", "]") + "'::JSON::VARIANT")));
        new Thread(null, values, "small", SMALL_STACK_BYTES).start();
        assertThat(values.get())
                .containsExactly("1", "301", nested(150, "{'a': ", "1", "}"), nested(300, "[", "", "]"));
    }

    @Test
    void aStatementPastALimitIsRefusedByItsName() throws SQLException {
        warehouse.run("CREATE TEMP TABLE kept (i INT)");
        assertRefused(nested(1_001, "FROM (", "FROM t", ")"), "1,000 levels of brackets");
        assertRefused("INSERT INTO kept VALUES " + nested(1_001, "(", "1", ")"), "1,000 levels of brackets");
        assertRefused("FROM t" + " UNION FROM t".repeat(10_001), "10,000 UNIONs");
        assertRefused("FROM t" + " NATURAL JOIN t".repeat(1_001), "1,000 JOINs");
        assertRefused("SELECT " + "NOT ".repeat(200_000) + "true", "in a row without a comma");
        assertRefused("SELECT 1" + ",1".repeat(1_500_000), "3,000,000 words");
        assertRefused("SELECT 1" + " + 1".repeat(1_100), "1,000 levels of expressions");
        assertRefused("CREATE TABLE deep AS SELECT " + nested(60, "[", "1", "]") + " AS a", "20 levels of lists");
        assertRefused("CREATE TABLE deep (a " + nested(11, "MAP(INT, STRUCT(b ", "INT", ")[])") + ")", "20 levels");
        warehouse.run("CREATE MACRO a(x) AS x; CREATE MACRO b(x) AS a(x); CREATE OR REPLACE MACRO a(x) AS b(x)");
        assertRefused("SELECT a(1)", "1,000 levels of expressions");
        assertThatThrownBy(() -> warehouse.run("SET max_expression_depth = 100000"))
                .hasMessageContaining("SQL cannot change");
        assertThat(warehouse.value("FROM t")).isEqualTo("1");
    }

    @Test
    void aStatementThatDoublesAtEachLevelIsRefused() throws SQLException {
        warehouse.run("CREATE MACRO twice(x) AS x + x; CREATE MACRO last_twice(x) AS x, (x, y) AS twice(y)");
        for (String doubling : List.of(
                nested(30, "nullif(", "i", ", 2)"),
                nested(30, "split_part(", "i::TEXT", ", ',', 1)"),
                nested(12, "date_trunc('day', ", "now()", ")"),
                nested(30, "CASE ", "i", " WHEN 1 THEN 2 WHEN 2 THEN 1 END"),
                nested(30, "(", "i", " BETWEEN 1 AND 2)::INT"),
                nested(30, "(", "i", " IN (1, 2))::INT"),
                nested(30, "list_transform([1], lambda x: ", "i", ")"),
                nested(30, "twice(", "i", ")"),
                nested(30, "last_twice(1, ", "i", ")"),
                "(i)" + ".nullif(2)".repeat(30),
                "i a0, " + list(30, n -> "a%d + a%1$d a%d".formatted(n, n + 1)))) {
            assertRefused("SELECT " + doubling + " FROM t", "250,000 copied parts");
        }
        String deep = nested(30, "nullif(", "1", ", 2)");
        assertRefused("SELECT " + deep, "copied parts");
        assertRefused("UPDATE t SET i = " + deep, "copied parts");
        assertRefused("INSERT INTO t VALUES (" + deep + ")", "copied parts");
        assertRefused("MERGE INTO t USING t s ON true WHEN MATCHED THEN UPDATE SET i = " + deep, "copied parts");
        assertRefused("CREATE VIEW v AS SELECT " + deep + " AS i", "copied parts");
        assertRefused("CREATE MACRO m() AS " + deep, "copied parts");
        assertRefused(
                "WITH c0 AS (FROM t), "
                        + list(30, n -> "c%d AS NOT MATERIALIZED (SELECT a.i FROM c%d a, c%2$d b)".formatted(n + 1, n))
                        + " FROM c30",
                "copied parts");

        assertThat(warehouse.value("SELECT " + nested(8, "nullif(", "twice(i)", ", 3)") + " FROM t"))
                .isEqualTo("2");
        assertThat(warehouse.value("SELECT greatest(" + list(100, n -> "nullif(i, " + n + ")") + ") FROM t"))
                .isEqualTo("1");
    }

    @Test
    void viewsOnViewsHaveALimit() throws SQLException {
        warehouse.run("BEGIN; CREATE VIEW v100 AS FROM t");
        for (int level = 99; level >= 0; level--) {
            // From the top down, so that no definition reads the whole chain.
            warehouse.run(
                    "CREATE VIEW v%d AS FROM t; CREATE OR REPLACE VIEW v%d AS FROM v%1$d".formatted(level, level + 1));
        }
        assertThat(warehouse.value("FROM v20")).isEqualTo("1");
        assertRefused("FROM v100", "100 levels of views");
    }

    /** DuckDB takes no notice of a cancel while it plans, and here it plans until someone opens the pipe that has replaced a table's file. */
    @Test
    void aTimeoutEndsAStatementThatIsStillBeingPlanned() throws Exception {
        warehouse.run("CREATE TABLE piped AS SELECT 4 AS i");
        Path pipe = Path.of(warehouse.value("SELECT file_path FROM piped.files").replace("file://", ""));
        Files.delete(pipe);
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        try (Statement statement = warehouse.connection().createStatement()) {

            statement.execute("BEGIN; INSERT INTO t VALUES (2)");
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> statement.execute("INSERT INTO t FROM piped"))
                    .isInstanceOf(SQLTimeoutException.class);
            assertThatThrownBy(() -> statement.execute("INSERT INTO t VALUES (3)"))
                    .isInstanceOf(SQLTimeoutException.class);
        }
        Files.newOutputStream(pipe).close();
        warehouse.run("COMMIT");
        assertThat(warehouse.rows("FROM t ORDER BY i")).containsExactly("1", "2");
    }

    @Test
    void fiftyThousandRowsOfValuesAreStoredInOrder() throws SQLException {
        warehouse.run(
                "CREATE TABLE many (id INT, name TEXT, note TEXT DEFAULT 'none') TBLPROPERTIES ('format-version' = '3')");
        warehouse.run("INSERT INTO many (id, name) VALUES " + list(50_000, i -> "(" + i + ", 'n" + i + "')"));
        assertThat(warehouse.value("SELECT list(id) = range(50000), bool_and(name = 'n' || id), max(note) FROM many"))
                .isEqualTo("true true none");
    }

    @Test
    void aLongListOfValuesStoresWhatShortOnesDo() throws SQLException {
        List<String> numbers = List.of(
                "7",
                "-007",
                "0.10",
                "-0.0",
                "2.5",
                "-3.5",
                "2.5e0",
                "-0e0",
                "1E-3",
                "16777217",
                "0.12345678901234567891",
                "'12'",
                "NULL",
                "true",
                "'1.5'::FLOAT");
        List<String> texts = List.of(
                "'it''s'",
                "''",
                "'\"\\n\n😀'",
                "'NULL'",
                "null",
                "FALSE",
                "1.50",
                "-0.0",
                "-0",
                "1e20",
                "date '2020-1-2'");
        List<String> times =
                List.of("'2020-01-02 03:04:05'", "DATE '2020-01-02'", "TIMESTAMPTZ '2020-01-02 03:04:05+09'", "NULL");
        IntFunction<String> row = i -> "(%d, %2$s, %2$s, %2$s, %2$s, %3$s, %4$s, %5$s)"
                .formatted(
                        i,
                        numbers.get(i % numbers.size()),
                        texts.get(i % texts.size()),
                        times.get(i % times.size()),
                        i == 700 ? "[(SELECT max(i) FROM t)]" : "[" + i + "]");
        String columns = "(id INT, a BIGINT, b FLOAT, c DOUBLE, d DECIMAL(12,3), e TEXT, f TIMESTAMP, g INT[])";
        warehouse.run(
                "SET TimeZone = 'Europe/Berlin'; CREATE TABLE whole " + columns + "; CREATE TABLE parts " + columns);
        warehouse.run("INSERT INTO whole VALUES " + list(1_001, row));
        warehouse.run("INSERT INTO parts VALUES " + list(1_000, row));
        warehouse.run("INSERT INTO parts VALUES " + row.apply(1_000));
        assertThat(warehouse.rows("FROM whole")).isEqualTo(warehouse.rows("FROM parts ORDER BY id"));

        assertThatThrownBy(() ->
                        warehouse.run("INSERT INTO t VALUES " + list(2_000, i -> i == 1_500 ? "('many')" : "(1)")))
                .hasMessageContainingAll("column i (INTEGER)", "'many'");
        assertThat(warehouse.value("SELECT count(*) FROM t")).isEqualTo("1");
    }

    private void assertRefused(String sql, String limit) {
        assertThatThrownBy(() -> warehouse.run(sql))
                .hasMessageContaining(limit)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure -> assertThat(failure.getSQLState()).isEqualTo(SqlState.TOO_COMPLEX.code()));
    }

    private static String nested(int depth, String opening, String core, String closing) {
        return opening.repeat(depth) + core + closing.repeat(depth);
    }

    private static String list(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(joining(", "));
    }
}
