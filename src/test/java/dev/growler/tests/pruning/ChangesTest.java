package dev.growler.tests.pruning;

import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Five days of 2,000 rows each, whose keys grow with time. No MERGE here names the partition's column. */
class ChangesTest extends CountingFiles {

    private static final String NEWEST = "id >= 8000";

    @BeforeEach
    void createFiveDays() throws SQLException {
        run("""
                CREATE TABLE t PARTITIONED BY (d) AS
                SELECT range::INT AS id, printf('k%05d', id) AS code, DATE '2026-01-01' + id // 2000 AS d, 0 AS version
                FROM range(10000)
                """);
    }

    @Test
    void update() throws Exception {
        assertChangeOpens(1, NEWEST, "UPDATE t SET version = 1 WHERE d = '2026-01-05' AND id % 7 = 0");
        assertChangeOpens(1, "id = 10", "UPDATE t SET d = d + 1 WHERE id = ?", 10);
    }

    @Test
    void delete() throws Exception {
        assertChangeOpens(2, "id < 4000", "DELETE FROM t WHERE d < '2026-01-03' AND id % 7 = 0");
        assertChangeOpens(1, NEWEST, "DELETE FROM t USING range(20000) WHERE id = range AND range > 9990");
        assertChangeOpens(0, "false", "DELETE FROM t WHERE code = 'unknown'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"9998, 10002", "8500, 11000"})
    void mergeOfRecentKeys(String range) throws Exception {
        assertChangeOpens(1, NEWEST, upsert("SELECT range::INT AS id FROM range(%s)".formatted(range)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"9998, 10002", "8500, 11000"})
    void mergeWithOneStrayKey(String range) throws Exception {
        assertChangeOpens(
                2,
                NEWEST + " OR id = 5",
                upsert("SELECT range::INT AS id FROM range(%s) UNION ALL VALUES (5), (NULL)".formatted(range)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"9998, 10002", "8500, 11000"})
    void mergeOfWiderKeys(String range) throws Exception {
        assertChangeOpens(1, NEWEST, upsert("SELECT range AS id FROM range(%s)".formatted(range)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"9998, 10002", "8500, 11000"})
    void mergeOfKeysThatTheColumnCannotHold(String range) throws Exception {
        assertChangeOpens(1, NEWEST, """
                MERGE INTO t USING (FROM range(%s) UNION ALL VALUES (5000000000), (-5000000000)) s(id) ON t.id = s.id
                WHEN MATCHED THEN DELETE
                """.formatted(range));
    }

    @ParameterizedTest
    @ValueSource(strings = {"9998, 10002", "8500, 11000"})
    void mergeOfTextKeysWithOneStray(String range) throws Exception {
        assertChangeOpens(2, NEWEST + " OR id = 5", """
                MERGE INTO t USING (SELECT printf('k%%05d', range) AS code FROM range(%s) UNION ALL VALUES ('k00005')) s
                ON s.code = t.code WHEN MATCHED THEN DELETE
                """.formatted(range));
    }

    @Test
    void mergeOfNothing() throws Exception {
        assertChangeOpens(0, "false", upsert("SELECT 1 AS id WHERE false"));
    }

    @Test
    void rowsWithoutASourceAreSoughtWhereTheirClauseSays() throws Exception {
        String merge = "MERGE INTO t USING (VALUES (9000)) s(id) ON t.id = s.id WHEN MATCHED THEN DELETE ";
        assertChangeOpens(2, NEWEST + " OR id = 5", merge + "WHEN NOT MATCHED BY SOURCE AND t.id < 10 THEN DELETE");
        assertChangeOpens(2, NEWEST + " OR id = 5", merge + """
                WHEN NOT MATCHED BY SOURCE AND t.id < 20 THEN DELETE
                WHEN NOT MATCHED BY SOURCE AND t.id > 9990 THEN DELETE
                """);
        assertChangeOpens(5, "true", merge + "WHEN NOT MATCHED BY SOURCE THEN UPDATE SET version = 1");
    }

    private static String upsert(String keys) {
        return """
                MERGE INTO t USING (%s) s ON t.id = s.id
                WHEN MATCHED THEN UPDATE SET version = version + 1
                WHEN NOT MATCHED THEN INSERT VALUES (s.id, 'new', '2026-01-06', 0)
                """.formatted(keys);
    }
}
