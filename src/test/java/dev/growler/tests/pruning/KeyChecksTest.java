package dev.growler.tests.pruning;

import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Five files of 2,000 even keys each. */
class KeyChecksTest extends CountingFiles {
    @BeforeEach
    void createFiveFiles() throws SQLException {
        run(
                "CREATE TABLE t (id INT PRIMARY KEY, code VARCHAR UNIQUE, part INT) PARTITIONED BY (part) AS SELECT range * 2, printf('k%06d', range * 2), range // 2000 FROM range(10000)");
    }

    @Test
    void risingKeysOpenNoFile() throws Exception {
        assertCheckOpens(0, "false", insert("FROM range(20000, 23000)"));
        assertCheckOpens(0, "false", insert("VALUES (23000)"));
    }

    @Test
    void aStrayKeyOpensOnlyItsFile() throws Exception {
        assertCheckOpens(1, "id = 4", insert("FROM range(20000, 23000) UNION ALL VALUES (5)"));
    }

    @Test
    void twoKeysOpenNoFileBetweenThem() throws Exception {
        assertCheckOpens(1, "id = 4002", insert("VALUES (4001), (30000)"));
    }

    @Test
    void upsertsAndUpdates() throws Exception {
        assertCheckOpens(1, "id = 4", "INSERT INTO t VALUES (4, 'k000004', 0) ON CONFLICT (id) DO NOTHING");
        assertCheckOpens(2, "id IN (4, 19000)", "UPDATE t SET id = 19001 WHERE id = 4");
    }

    private static String insert(String keys) {
        return "INSERT INTO t SELECT id, printf('k%%06d', id), 9 FROM (%s) AS keys(id)".formatted(keys);
    }
}
