package dev.growler.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarehouseFolderTest {
    @TempDir
    Path folder;

    @Test
    void isMadeByTheFirstWriteThatSucceeds() throws Exception {
        try (var warehouse = new Warehouse(folder.resolve("new/lake"))) {
            warehouse.run("SHOW TABLES; SELECT * FROM information_schema.tables; DROP TABLE IF EXISTS t");
            assertThatThrownBy(() -> warehouse.run("CREATE TABLE t AS SELECT error('no')::INT AS a"))
                    .hasMessage("no");
            assertThat(folder).isEmptyDirectory();

            warehouse.run("CREATE TABLE t AS SELECT 1 AS a");
            assertThat(folder.resolve("new/lake/catalog.db")).isRegularFile();
            assertThat(folder.resolve("new/lake/main/t/metadata")).isNotEmptyDirectory();
        }
    }

    @Test
    void mayHaveAnyName() throws Exception {
        try (var warehouse = new Warehouse(folder.resolve("it's [a] 100% odd?na\\me#=*"))) {
            warehouse.run(
                    "CREATE TABLE t PARTITIONED BY (a) AS SELECT range % 2 AS a, range AS b FROM range(6); DELETE FROM t WHERE b = 3");
            assertThat(warehouse.value("SELECT sum(b) FROM t")).isEqualTo("12");
        }
    }

    @Test
    void cannotBeAFile() throws Exception {
        Path file = Files.writeString(folder.resolve("file"), "text");
        assertThatThrownBy(() -> new Warehouse(file).close()).hasMessageContaining("it is a file, not a folder");
    }

    @Test
    void aStatementThatChangesNothingWritesNothing() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("CREATE TABLE t AS SELECT 1 AS a; CREATE TABLE empty (a INT)");
            List<Path> before = warehouse.contents();

            warehouse.run("""
                    INSERT INTO t FROM empty; UPDATE t SET a = 0 WHERE a % 2 = 0; DELETE FROM t WHERE a = 2; TRUNCATE empty;
                    MERGE INTO t USING (SELECT 1 AS a) s ON t.a = s.a WHEN NOT MATCHED THEN INSERT *
                    """);
            assertThat(warehouse.contents()).isEqualTo(before);
        }
    }

    @Test
    void connectionsShareTablesAndNothingElse() throws Exception {
        try (var one = new Warehouse(folder);
                var other = new Warehouse(folder)) {
            assertThat(other.rows("SHOW TABLES")).isEmpty();
            one.run("CREATE TABLE t AS SELECT 1 AS a; CREATE TEMP TABLE mine (a INT); SET TimeZone = 'Asia/Tokyo'");
            other.run("INSERT INTO t VALUES (2)");

            assertThat(one.value("SELECT sum(a) FROM t")).isEqualTo("3");
            assertThat(other.rows("SHOW TABLES")).containsExactly("t");
            assertThat(other.value("SELECT current_setting('TimeZone')")).isEqualTo("UTC");
        }
    }

    @Test
    void propertiesReachDuckDbOrAreRefused() throws Exception {
        try (var warehouse = new Warehouse(folder, Map.of("threads", "1", "user", "me"))) {
            assertThat(warehouse.value("SELECT current_setting('threads')")).isEqualTo("1");
        }
        assertThatThrownBy(() -> new Warehouse(folder, Map.of("memory_limt", "1GB")).close())
                .hasMessage("There is no property memory_limt. Did you mean memory_limit?");
    }
}
