package dev.growler.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Short queries leave their views in DuckDB. No later statement may read a table's old version through one. */
class ShortQueriesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"0", "1", "64"})
    void eachSeesWhatARivalHasCommitted(String tables) throws SQLException {
        try (var reader = new Warehouse(folder, Map.of("cache.tables", tables));
                var rival = new Warehouse(folder)) {
            rival.run("CREATE TABLE t AS SELECT 1 AS n; CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 10 AS n");
            assertThat(reader.value("SELECT n FROM t")).isEqualTo("1");
            assertThat(reader.value("SELECT n FROM s.t")).isEqualTo("10");
            assertThat(reader.value("SELECT a.n + b.n FROM t a, s.t b")).isEqualTo("11");

            rival.run("INSERT OVERWRITE t VALUES (2); ALTER TABLE s.t RENAME COLUMN n TO m");
            assertThat(reader.value("SELECT a.n + b.m FROM t a, s.t b")).isEqualTo("12");

            rival.run("INSERT INTO t VALUES (3); DROP TABLE s.t; CREATE VIEW s.t AS SELECT 20 AS m");
            assertThat(reader.value("SELECT sum(n) FROM t")).isEqualTo("5");
            assertThat(reader.value("SELECT m FROM s.t")).isEqualTo("20");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"FROM t", "FROM 't'", "FROM query_table('T')", "SELECT (DESC t)", "CREATE TEMP TABLE c AS FROM t"
            })
    void aDroppedTableIsGone(String statement) throws SQLException {
        try (var reader = new Warehouse(folder);
                var rival = new Warehouse(folder)) {
            rival.run("CREATE TABLE t AS SELECT 1 AS n");
            assertThat(reader.value("FROM t")).isEqualTo("1");
            rival.run("DROP TABLE t");
            assertThat(reader.value("SELECT 7")).isEqualTo("7");
            assertThatThrownBy(() -> reader.run(statement)).hasMessageContaining("does not exist");
        }
    }

    @Test
    void theConnectionsOwnChangesCount() throws SQLException {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("CREATE TABLE t AS SELECT 1 AS n; CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 2 AS n");
            assertThat(warehouse.value("FROM s.t")).isEqualTo("2");
            warehouse.run("USE s");
            assertThat(warehouse.value("FROM t")).isEqualTo("2");
            warehouse.run("BEGIN; INSERT OVERWRITE t VALUES (3)");
            assertThat(warehouse.value("FROM t")).isEqualTo("3");
            warehouse.run("ROLLBACK");
            assertThat(warehouse.value("FROM t")).isEqualTo("2");
            warehouse.run("USE main");
            assertThat(warehouse.value("FROM t")).isEqualTo("1");
            warehouse.run("CREATE TEMP TABLE t AS SELECT 4 AS n");
            assertThat(warehouse.value("FROM t")).isEqualTo("4");
        }
    }
}
