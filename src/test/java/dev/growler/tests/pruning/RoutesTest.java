package dev.growler.tests.pruning;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A filter prunes by whichever way it reaches the table. */
class RoutesTest extends CountingFiles {

    private static final String MARCH = "month(d) = 3";

    @BeforeEach
    void createSixMonths() throws SQLException {
        run("""
                CREATE TABLE t PARTITIONED BY (month(d)) AS
                SELECT range AS id, DATE '2026-01-01' + range::INT AS d FROM range(181)
                """);
    }

    @Test
    void join() throws Exception {
        run("CREATE TABLE days AS SELECT d, dayname(d) AS name FROM t");
        assertQueryOpens(1, MARCH, "FROM t JOIN days USING (d) WHERE t.d = '2026-03-10'");
        assertQueryOpens(1, MARCH, "FROM t JOIN days ON t.d = days.d WHERE days.d = '2026-03-10'");
        assertQueryOpens(1, MARCH, "FROM days LEFT JOIN t ON t.d = days.d AND t.d = '2026-03-10'");
        assertQueryOpens(1, MARCH, "FROM days WHERE EXISTS (FROM t WHERE t.d = days.d AND t.d = '2026-03-10')");
    }

    @Test
    void outerJoinKeepsTheRowsThatFailItsCondition() throws Exception {
        assertQueryOpens(6, "true", "FROM t LEFT JOIN (VALUES (1)) ON t.d = '2026-03-10'");
    }

    @Test
    void eachScanOfTheTableAddsItsFiles() throws Exception {
        assertQueryOpens(2, "month(d) IN (1, 3)", "FROM t a, t b WHERE a.d = '2026-01-05' AND b.d = '2026-03-10'");
        assertQueryOpens(6, "true", "SELECT *, (SELECT max(id) FROM t) FROM t WHERE d = '2026-03-10'");
    }

    @Test
    void commonTableExpression() throws Exception {
        assertQueryOpens(1, MARCH, "WITH c AS (SELECT id, d AS day FROM t) FROM c WHERE day = '2026-03-10'");
        assertQueryOpens(1, MARCH, "WITH c AS MATERIALIZED (FROM t) FROM c WHERE d = '2026-03-10'");
        assertQueryOpens(
                2,
                "month(d) IN (1, 3)",
                "WITH c AS (FROM t) FROM c WHERE d = '2026-01-05' UNION ALL FROM c WHERE d = '2026-03-10'");
    }

    @Test
    void filterDoesNotPassALimitOrAWindow() throws Exception {
        assertQueryOpens(6, "true", "FROM (FROM t ORDER BY id LIMIT 65) WHERE d >= '2026-03-01'");
        assertQueryOpens(6, "true", "FROM (SELECT *, sum(id) OVER (ORDER BY id) FROM t) WHERE d = '2026-03-10'");
    }

    @Test
    void temporaryView() throws Exception {
        run("CREATE TEMP VIEW totals AS SELECT d, sum(id) FROM t GROUP BY d");
        assertQueryOpens(1, MARCH, "FROM totals WHERE d = '2026-03-10'");
    }

    @Test
    void macro() throws Exception {
        run("CREATE MACRO on_day(wanted) AS TABLE FROM t WHERE d = wanted");
        run("CREATE MACRO in_week(day, first) AS day BETWEEN first AND first + 6");
        assertQueryOpens(1, MARCH, "FROM on_day(DATE '2026-03-10')");
        assertFilterOpens(2, "in_week(d, DATE '2026-03-30')");
    }

    @Test
    void joinWithAFile() throws Exception {
        Path csv = Files.writeString(folder.resolve("notes.csv"), "id,note\n1,early\n68,wanted\n");
        assertQueryOpens(1, MARCH, "FROM t JOIN '%s' USING (id) WHERE d = '2026-03-10'".formatted(csv));
        assertQueryOpens(1, MARCH, "FROM read_csv('%s') n, t WHERE n.id = t.id AND d = '2026-03-10'".formatted(csv));
    }

    @Test
    void parameter() throws Exception {
        assertQueryOpens(1, MARCH, "FROM t WHERE d = ?", LocalDate.of(2026, 3, 10));
        assertQueryOpens(2, "month(d) IN (3, 4)", "FROM t WHERE d BETWEEN ? AND ?", "2026-03-10", "2026-04-10");
        assertQueryOpens(1, MARCH, "FROM t WHERE id = ?", 68);
    }

    @Test
    void variable() throws Exception {
        run("SET VARIABLE day = DATE '2026-03-10'");
        assertFilterOpens(1, "d = $day");
        run("SET VARIABLE day = '2026-05-10'");
        assertFilterOpens(2, "d >= $day");
    }

    @Test
    void sourceOfAWrite() throws Exception {
        assertQueryOpens(1, MARCH, "CREATE TABLE u AS FROM t WHERE d = '2026-03-10'");
        assertChangeOpens(1, MARCH, "INSERT INTO t FROM t WHERE d = '2026-03-10'");
    }

    @Test
    void openingATakenFileFails() {
        // Both filters leave one file, so the count agrees and only the missing file can tell.
        assertThatThrownBy(() -> assertQueryOpens(1, MARCH, "FROM t WHERE d = '2026-04-10'"))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("2026-04");
    }
}
