package dev.growler.tests.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two connections, whose statements the tests interleave. */
class IsolationTest {
    @TempDir
    Path folder;

    private Warehouse one;
    private Warehouse rival;

    @BeforeEach
    void connect() throws SQLException {
        one = new Warehouse(folder);
        rival = new Warehouse(folder);
        one.run("CREATE TABLE a AS FROM (VALUES (1, 10), (2, 20)) v(id, n); CREATE TABLE b AS SELECT 0 AS n");
    }

    @AfterEach
    void disconnect() throws SQLException {
        one.close();
        rival.close();
    }

    @Test
    void changesAreInvisibleUntilTheCommit() throws SQLException {
        one.run("BEGIN; DELETE FROM a; UPDATE b SET n = 30; CREATE TABLE c AS FROM b");
        assertThat(rival.value("SELECT (SELECT sum(n) FROM a), (FROM b), (SELECT count(*) FROM (SHOW TABLES))"))
                .isEqualTo("30 0 2");
        one.run("COMMIT");
        assertThat(rival.value("SELECT (SELECT sum(n) FROM a), (FROM b), (FROM c)"))
                .isEqualTo("null 30 30");
    }

    @Test
    void aTableIsFixedAtItsFirstUse() throws SQLException {
        one.run("BEGIN; FROM a");
        rival.run("DELETE FROM a; UPDATE b SET n = 1");
        assertThat(one.value("SELECT (SELECT count(*) FROM a), (FROM b)")).isEqualTo("2 1");
        one.run("COMMIT");
        assertThat(one.value("SELECT count(*) FROM a")).isEqualTo("0");
    }

    /** Iceberg's own transaction would replay the UPDATE past its validation, and so double the row. */
    @ParameterizedTest
    @ValueSource(strings = {"merge-on-read", "copy-on-write"})
    void anInsertAndAnUpdateConflictWithARivalUpdate(String mode) throws Exception {
        one.run("ALTER TABLE a SET TBLPROPERTIES ('write.update.mode' = '%s')".formatted(mode));
        one.run("BEGIN; UPDATE b SET n = 1; INSERT INTO a VALUES (3, 30); UPDATE a SET n = n + 1 WHERE id = 1");
        rival.run("UPDATE a SET n = n + 100 WHERE id = 1");
        assertConflict(() -> one.run("COMMIT"));
        assertThat(one.rows("SELECT id, a.n, b.n FROM a, b ORDER BY id")).containsExactly("1 110 0", "2 20 0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE a SET n = n + 1",
                "CREATE OR REPLACE TABLE a AS FROM a",
                "ALTER TABLE a ALTER COLUMN n SET NOT NULL",
                "CREATE TABLE c AS FROM a; DROP TABLE a; ALTER TABLE c RENAME TO a",
                "MERGE INTO a USING (SELECT 3 AS id, 0 AS n) s ON a.id = s.id WHEN NOT MATCHED THEN INSERT *"
            })
    void whatRestsOnAReadConflictsWithNewRows(String work) throws Exception {
        one.run("BEGIN; " + work);
        rival.run("INSERT INTO a VALUES (3, NULL)");
        assertConflict(() -> one.run("COMMIT"));
        assertThat(one.rows("FROM a ORDER BY id")).containsExactly("1 10", "2 20", "3 null");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"DROP TABLE a", "DROP TABLE a; CREATE TABLE a (id INT, n INT)", "ALTER TABLE a RENAME TO c"})
    void rowsAreNotWrittenToATableThatIsGone(String removal) throws Exception {
        one.run("BEGIN; INSERT INTO b VALUES (1); INSERT INTO a VALUES (3, 30)");
        rival.run(removal);
        assertConflict(() -> one.run("COMMIT"));
        assertThat(one.rows("FROM b")).containsExactly("0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DROP TABLE a", "ALTER TABLE a RENAME TO old"})
    void anotherTableOfTheSameNameIsLeftAlone(String statement) throws SQLException {
        one.run("BEGIN; " + statement);
        rival.run("ALTER TABLE a RENAME TO kept; CREATE TABLE a AS SELECT 7 AS n");
        assertConflict(() -> one.run("COMMIT"));
        assertThat(one.rows("FROM a")).containsExactly("7");
    }

    @Test
    void aDeleteThatFindsNothingStillGuardsTheInsertAfterIt() throws SQLException {
        String work = "DELETE FROM a WHERE id = 7; INSERT INTO a VALUES (7, 0)";
        one.connection().setAutoCommit(false);
        one.run(work);
        rival.run(work);
        assertConflict(one.connection()::commit);
        assertThat(one.value("SELECT count(*) FROM a WHERE id = 7")).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE b DROP BRANCH audit",
                "SET branch = audit FRESH; INSERT INTO b VALUES (-1)",
                "ALTER TABLE b RENAME TO old; CREATE TABLE b AS SELECT 0 AS n"
            })
    void onlyTheBranchThatWasWrittenIsPublished(String meddling) throws SQLException {
        one.run("SET branch = audit; DELETE FROM a; INSERT INTO b VALUES (1)");
        rival.run(meddling + "; RESET branch");
        assertThatThrownBy(() -> one.run("INSERT INTO b VALUES (2)")).hasMessageContaining("no longer the one");
        assertThatThrownBy(() -> one.run("RESET branch; PUBLISH BRANCH audit"))
                .hasMessageContaining("no longer the one");
        assertThat(rival.value("SELECT (SELECT count(*) FROM a), (FROM b)")).isEqualTo("2 0");
    }

    @Test
    void appendsNeverConflictAndLeaveNoLitter() throws Exception {
        one.run("BEGIN; INSERT INTO a VALUES (3, 30); INSERT INTO a VALUES (4, 40); INSERT INTO b VALUES (1)");
        rival.run("UPDATE a SET n = 0; ALTER TABLE a ADD COLUMN extra INT; INSERT INTO b VALUES (2)");
        one.run("COMMIT");
        assertThat(rival.value("SELECT (SELECT sum(n) FROM a), (SELECT sum(n) FROM b)"))
                .isEqualTo("70 3");
        assertThat(one.contents().stream()
                        .filter(file -> file.startsWith(folder.resolve("main/a"))
                                && file.toString().endsWith(".avro"))
                        .count())
                .isEqualTo(
                        Long.parseLong(
                                one.value(
                                        "SELECT count(DISTINCT path) + count(DISTINCT reference_snapshot_id) FROM \"a$all_manifests\"")));
    }

    @Test
    void changesToOtherPartitionsDoNotConflict() throws SQLException {
        one.run("CREATE TABLE p PARTITIONED BY (id) AS FROM a; BEGIN; UPDATE p SET n = 11 WHERE id = 1");
        rival.run("UPDATE p SET n = 22 WHERE id = 2");
        one.run("COMMIT");
        assertThat(rival.rows("FROM p ORDER BY id")).containsExactly("1 11", "2 22");
    }

    @Test
    void manualCommitStaysFreshUntilItsFirstChange() throws SQLException {
        Connection connection = one.connection();
        connection.setAutoCommit(false);
        assertThat(one.value("FROM b")).isEqualTo("0");
        rival.run("UPDATE b SET n = 1");
        assertThat(one.value("FROM b")).isEqualTo("1");

        one.run("INSERT INTO a SELECT 3, n FROM b");
        rival.run("UPDATE b SET n = 2");
        assertThat(one.value("FROM b")).isEqualTo("1");
        assertThat(rival.value("SELECT count(*) FROM a")).isEqualTo("2");
        connection.commit();
        assertThat(rival.value("SELECT count(*) FROM a")).isEqualTo("3");

        one.run("DELETE FROM a");
        connection.rollback();
        one.run("DELETE FROM a WHERE id = 1");
        connection.setAutoCommit(true);
        assertThat(rival.value("SELECT count(*) FROM a")).isEqualTo("2");
    }

    @Test
    void repeatableReadGuardsAValueThatTheProgramCarries() throws SQLException {
        one.connection().setAutoCommit(false);
        one.connection().setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        int read = Integer.parseInt(one.value("FROM b"));
        rival.run("UPDATE b SET n = n + 5");
        one.run("UPDATE b SET n = " + (read + 1));
        assertConflict(one.connection()::commit);
        assertThat(one.value("FROM b")).isEqualTo("5");
    }

    @Test
    void aResultOutlivesTheRollbackThatDeletesItsFiles() throws SQLException {
        one.connection().setAutoCommit(false);
        one.run("INSERT INTO b FROM range(300000)");
        try (Statement statement = one.connection().createStatement();
                ResultSet rows = statement.executeQuery("FROM b")) {
            one.connection().rollback();
            int count = 0;
            while (rows.next()) {
                count++;
            }
            assertThat(count).isEqualTo(300_001);
        }
    }

    @Test
    void aRollbackLeavesNothingBehind() throws Exception {
        List<Path> before = one.contents();
        one.run(
                "BEGIN; CREATE SCHEMA s; CREATE TABLE s.t PARTITIONED BY (id) AS FROM a; UPDATE a SET n = 0 WHERE id = 1; ROLLBACK");
        assertThat(one.contents()).isEqualTo(before);
    }

    @Test
    void aConnectionThatIsOpenedReadOnlyStaysSo() throws SQLException {
        one.connection().setReadOnly(true);
        assertThatThrownBy(() -> one.run("DELETE FROM a")).hasMessageContaining("read-only");
        one.connection().setReadOnly(false);
        one.run("DELETE FROM a WHERE id = 1");
        try (var reader = new Warehouse(folder, Map.of("read_only", "true"))) {
            reader.connection().setReadOnly(false);
            assertThatThrownBy(() -> reader.run("DROP TABLE a")).hasMessageContaining("read-only");
            assertThat(reader.value("SELECT id FROM a")).isEqualTo("2");
        }
    }

    @Test
    void aTimeOutEndsTheWaitForTheCatalogsLock() throws Exception {
        List<Path> before = one.contents();
        try (Connection holder = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("catalog.db"));
                Statement lock = holder.createStatement();
                Statement statement = one.connection().createStatement()) {
            lock.execute("BEGIN IMMEDIATE");
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> statement.execute("INSERT INTO b VALUES (1)"))
                    .isInstanceOf(SQLTimeoutException.class);
        }
        assertThat(one.contents()).isEqualTo(before);
    }

    @Test
    void aTimeOutUndoesOnlyItsStatement() throws Exception {
        one.run("BEGIN; INSERT INTO b VALUES (1)");
        List<Path> before = one.contents();
        try (Statement statement = one.connection().createStatement()) {
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> statement.execute("INSERT INTO b SELECT range % 7 FROM range(100000000000)"))
                    .isInstanceOf(SQLTimeoutException.class);
        }
        assertThat(one.contents()).isEqualTo(before);
        one.run("COMMIT");
        assertThat(rival.rows("FROM b")).containsExactly("0", "1");
    }

    private static void assertConflict(ThrowingCallable commit) {
        assertThatExceptionOfType(SQLException.class).isThrownBy(commit).matches(e -> "40001".equals(e.getSQLState()));
    }
}
