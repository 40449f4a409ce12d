package dev.growler.tests.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two connections write one table's keys, and the first commits last. */
class RivalKeysTest {
    @TempDir
    Path folder;

    private Warehouse first;
    private Warehouse rival;

    @BeforeEach
    void connect() throws SQLException {
        first = new Warehouse(folder);
        rival = new Warehouse(folder);
        first.run(
                "CREATE TABLE t (id INT PRIMARY KEY, token UUID UNIQUE DEFAULT uuid(), n INT); INSERT INTO t (id) VALUES (0)");
    }

    @AfterEach
    void disconnect() throws SQLException {
        first.close();
        rival.close();
    }

    @Test
    void appendsOfOtherKeysBothCommit() throws SQLException {
        first.run("BEGIN; INSERT INTO t (id) VALUES (1), (3); INSERT INTO t (id) VALUES (5)");
        rival.run("INSERT INTO t (id) VALUES (2), (4); OPTIMIZE t");
        first.run("COMMIT");
        assertThat(rival.value("SELECT list(id ORDER BY id) FROM t")).isEqualTo("[0, 1, 2, 3, 4, 5]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO t (id) VALUES (2), (3)",
                "UPDATE t SET id = 3",
                "INSERT INTO t (id) VALUES (3); OPTIMIZE t"
            })
    void theSecondOfOneKeyIsRefusedAtItsCommit(String change) throws SQLException {
        first.run("BEGIN; INSERT INTO t (id) VALUES (1), (3)");
        rival.run(change);
        assertCommitFails("23505", "Duplicate key (id) = (3)");
        assertThat(first.rows("SELECT id FROM t WHERE id IN (1, 3)")).containsExactly("3");
    }

    @Test
    void aKeyThatARollbackBringsBackCounts() throws SQLException {
        first.run(
                "INSERT INTO t (id) VALUES (1), (2); ALTER TABLE t CREATE TAG full_one; DELETE FROM t WHERE id = 1; BEGIN; INSERT INTO t (id) VALUES (1)");
        rival.run("CALL set_current_snapshot('t', ref => 'full_one')");
        assertCommitFails("23505", "Duplicate key (id) = (1)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE t SET id = 3 WHERE id = 0",
                "INSERT OR IGNORE INTO t (id) VALUES (3)",
                "COPY INTO t FROM (SELECT 3 AS id) WITH (mode = 'upsert')"
            })
    void aChangeConflictsWithItsNewKeyAtAnyIsolation(String change) throws SQLException {
        first.run(
                "ALTER TABLE t SET TBLPROPERTIES ('write.update.isolation-level' = 'snapshot', 'write.merge.isolation-level' = 'snapshot'); BEGIN; "
                        + change);
        rival.run("INSERT INTO t (id) VALUES (3)");
        assertCommitFails("40001", "was changed by another writer");
    }

    @Test
    void rowsDoNotPassAConstraintThatIsAddedMeanwhile() throws SQLException {
        first.run("BEGIN; INSERT INTO t (id, n) VALUES (1, -1)");
        rival.run("ALTER TABLE t ADD CHECK (n >= 0)");
        assertCommitFails("40001", "was changed");
    }

    @Test
    void aConstraintDoesNotPassRowsThatAreAddedMeanwhile() throws SQLException {
        first.run("BEGIN; ALTER TABLE t ADD CHECK (n >= 0)");
        rival.run("INSERT INTO t (id, n) VALUES (1, -1)");
        assertCommitFails("40001", "was changed");
    }

    @Test
    void twoTransactionsDoNotTakeOneNumber() throws SQLException {
        first.run("CREATE TABLE n (id INT GENERATED ALWAYS AS IDENTITY, v INT); BEGIN; INSERT INTO n (v) VALUES (1)");
        rival.run("INSERT INTO n (v) VALUES (2)");
        assertCommitFails("40001", "was changed");
    }

    private void assertCommitFails(String state, String message) {
        assertThatThrownBy(() -> first.run("COMMIT"))
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure -> assertThat(failure.getSQLState()).isEqualTo(state));
    }
}
