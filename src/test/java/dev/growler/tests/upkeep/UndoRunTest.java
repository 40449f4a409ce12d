package dev.growler.tests.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each run is a connection of its own. */
class UndoRunTest {
    @TempDir
    Path folder;

    private void run(String id, String script) throws SQLException {
        try (var warehouse = new Warehouse(folder, Map.of("run_id", id, "script", id + ".sql"))) {
            warehouse.run(script);
        }
    }

    @Test
    void restoresEveryTableThatTheRunChanged() throws SQLException {
        run(
                "setup",
                "CREATE TABLE a AS SELECT 1 AS id; CREATE TABLE b AS SELECT 1 AS id; CREATE TABLE c AS SELECT 1 AS id");
        run(
                "bad",
                "INSERT INTO a VALUES (2);".repeat(9)
                        + "DELETE FROM a WHERE id = 1; CREATE OR REPLACE TABLE b AS SELECT 'x' AS other; DELETE FROM c; DROP TABLE c; CREATE TABLE d AS SELECT 4 AS id");
        run("tidy", "OPTIMIZE ALL TABLES");
        try (var warehouse = new Warehouse(folder, Map.of("run_id", "undo"))) {
            assertThat(warehouse.value(
                            "SELECT script, tables, rows_inserted, rows_deleted FROM runs() WHERE run_id = 'bad'"))
                    .isEqualTo("bad.sql [main.a, main.b, main.d] 11 1");
            warehouse.run("UNDO RUN 'bad'");
            assertThat(warehouse.value("SELECT a.id, b.id, c.id FROM a, b, c")).isEqualTo("1 1 1");
            assertThat(warehouse.rows("SHOW TABLES")).containsExactly("a", "b", "c");

            run("redo", "UNDO RUN 'undo'");
            assertThat(warehouse.value("SELECT (SELECT sum(id) FROM a), other, id FROM b, d"))
                    .isEqualTo("18 x 4");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO t VALUES (3)",
                "ALTER TABLE t ADD COLUMN more INT; UPDATE t SET more = 1",
                "CALL set_current_snapshot('t', ref => 'first'); INSERT INTO t (id) VALUES (3)",
                "DROP TABLE t; CREATE TABLE t AS SELECT 'x' AS other",
                "CREATE TABLE staging AS SELECT 3 AS key; INSERT INTO t FROM staging; DROP TABLE staging"
            })
    void givesATableTheRowsAndColumnsThatTheRunFound(String script) throws SQLException {
        run(
                "setup",
                "CREATE TABLE t AS SELECT 1 AS id, 'x' AS secret; ALTER TABLE t CREATE TAG first; INSERT INTO t VALUES (2, 'y'); ALTER TABLE t DROP COLUMN secret; ALTER TABLE t RENAME COLUMN id TO key");
        run("bad", script);
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("UNDO RUN 'bad'");
            assertThat(warehouse.rows("FROM t ORDER BY key")).containsExactly("1", "2");
            assertThat(warehouse.rows("SHOW TABLES")).containsExactly("t");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "INSERT INTO a VALUES (2); INSERT INTO b VALUES (2); OPTIMIZE b; VACUUM b RETAIN 0 HOURS | has expired",
                "CREATE OR REPLACE TABLE a AS SELECT 2 AS id; VACUUM a RETAIN 0 HOURS | has expired",
                "CREATE TABLE n AS SELECT 2 AS id; ALTER TABLE a RENAME TO old; ALTER TABLE n RENAME TO a | under the name n"
            })
    void refusesWhatItCannotUndoWhole(String script, String reason) throws SQLException {
        run(
                "setup",
                "CREATE TABLE a TBLPROPERTIES ('format-version' = '1') AS SELECT 1 AS id; CREATE TABLE b AS SELECT 1 AS id");
        run("bad", script);
        assertThatThrownBy(() -> run("undo", "UNDO RUN 'bad'")).hasMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO b VALUES (2); INSERT INTO a VALUES (2)",
                "INSERT INTO a VALUES (2); INSERT INTO b VALUES (2)"
            })
    void refusesIfATableNoLongerShowsTheRun(String script) throws SQLException {
        run("setup", "CREATE TABLE a AS SELECT 1 AS id; CREATE TABLE b AS SELECT 1 AS id");
        run("bad", script);
        run(
                "later",
                "INSERT INTO b VALUES (3); VACUUM b RETAIN 0 HOURS; INSERT INTO b VALUES (4); VACUUM b RETAIN 0 HOURS");
        assertThatThrownBy(() -> run("undo", "UNDO RUN 'bad'"))
                .hasMessageContaining("table main.b had before it has expired");
    }

    @Test
    void isNotHinderedByTheExpiryOfATableThatTheRunLeftAlone() throws SQLException {
        run("setup", "CREATE TABLE a AS SELECT 1 AS id; CREATE TABLE b AS SELECT 1 AS id");
        run("bad", "DELETE FROM a");
        run(
                "later",
                "INSERT INTO b VALUES (2); VACUUM b RETAIN 0 HOURS; ERASE FROM b WHERE id = 1; CREATE TABLE c AS FROM b");
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("UNDO RUN 'bad'");
            assertThat(warehouse.value("SELECT a.id, b.id, c.id FROM a, b, c")).isEqualTo("1 2 2");
        }
    }

    @Test
    void refusesIfAnotherEngineHasExpiredWhatMayBeTheRuns() throws Exception {
        run("setup", "CREATE TABLE a AS SELECT 1 AS id; CREATE TABLE b AS SELECT 1 AS id");
        try (var bad = new Warehouse(folder, Map.of("run_id", "bad"));
                var catalog = new JdbcCatalog()) {
            bad.run("INSERT INTO b VALUES (2)");
            run("later", "INSERT INTO b VALUES (3)");
            bad.run("INSERT INTO a VALUES (2)");
            catalog.setConf(new Configuration());
            catalog.initialize(
                    "default",
                    Map.of("uri", "jdbc:sqlite:" + folder.resolve("catalog.db"), "warehouse", "file://" + folder));
            catalog.loadTable(TableIdentifier.of("main", "b"))
                    .expireSnapshots()
                    .expireOlderThan(Long.MAX_VALUE)
                    .commit();
        }
        assertThatThrownBy(() -> run("undo", "UNDO RUN 'bad'")).hasMessageContaining("table main.b has lost snapshots");
    }

    @Test
    void listsRunsBesideAnUnreadableTableButUndoesNone() throws Exception {
        run("bad", "CREATE TABLE a AS SELECT 1 AS id; CREATE TABLE b AS SELECT 1 AS id");
        try (Stream<Path> files = Files.list(folder.resolve("main/b/metadata"))) {
            for (Path file : files.toList()) {
                Files.writeString(file, "damaged");
            }
        }
        try (var warehouse = new Warehouse(folder);
                Statement statement = warehouse.connection().createStatement()) {
            statement.execute("SELECT tables FROM runs()");
            assertThat((Throwable) statement.getWarnings()).hasMessageContaining("leaves out table main.b");
            assertThat(warehouse.value("SELECT tables FROM runs()")).isEqualTo("[main.a]");
            assertThatThrownBy(() -> warehouse.run("UNDO RUN 'bad'")).hasMessageContaining("main.b");
            assertThat(warehouse.value("FROM a")).isEqualTo("1");
        }
    }

    @Test
    void refusesIfAnotherRunHasWrittenSince() throws SQLException {
        run("setup", "CREATE TABLE a AS SELECT 1 AS id; CREATE TABLE b AS SELECT 1 AS id");
        run("bad", "DELETE FROM a; DELETE FROM b");
        run("later", "INSERT INTO b VALUES (2)");
        assertThatThrownBy(() -> run("undo", "UNDO RUN 'bad'"))
                .hasMessageContaining("run later of later.sql has written to table main.b since");
        assertThatThrownBy(() -> run("undo", "UNDO RUN 'unknown'"))
                .hasMessageContaining("No table shows a change of run unknown");
        assertThatThrownBy(() -> run("undo", "VACUUM b RETAIN 0 HOURS; UNDO RUN 'later'"))
                .hasMessageContaining("has expired");
        try (var warehouse = new Warehouse(folder)) {
            assertThat(warehouse.value("SELECT (SELECT count(*) FROM a), id FROM b"))
                    .isEqualTo("0 2");
        }
    }
}
