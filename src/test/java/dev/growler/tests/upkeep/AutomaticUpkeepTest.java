package dev.growler.tests.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Upkeep beside other connections. */
class AutomaticUpkeepTest {
    private static final String FILES = "SELECT count(*) FROM main.t.data_files";

    @TempDir
    Path folder;

    private static void insert(Warehouse warehouse, int count) throws SQLException {
        warehouse.run("INSERT INTO t VALUES (100, 0);".repeat(count));
    }

    @Test
    void givesWayToAnOpenTransaction() throws SQLException {
        try (var slow = new Warehouse(folder);
                var busy = new Warehouse(folder)) {
            slow.run("CREATE TABLE t AS FROM (VALUES (1, 0), (2, 0)) v(id, n); BEGIN; UPDATE t SET n = 1 WHERE id = 1");
            insert(busy, 10);
            slow.run("COMMIT");
            assertThat(Integer.valueOf(busy.value(FILES))).isGreaterThan(10);

            insert(busy, 4);
            assertThat(busy.value(FILES)).isEqualTo("1");
            assertThat(busy.value("SELECT count(*), sum(n) FROM t")).isEqualTo("16 1");
            assertThat(folder.resolve("main/t/_claims")).doesNotExist();
        }
    }

    @Test
    void followsACommitOfJdbcAndStaysOutOfTheNextTransaction() throws SQLException {
        try (var writer = new Warehouse(folder);
                var reader = new Warehouse(folder)) {
            writer.run("CREATE TABLE t AS SELECT 1 AS id, 0 AS n");
            writer.connection().setAutoCommit(false);
            insert(writer, 9);
            writer.connection().commit();
            insert(writer, 9);
            writer.connection().rollback();
            assertThat(reader.value("SELECT count(*), (%s) FROM t".formatted(FILES)))
                    .isEqualTo("10 1");
        }
    }

    @Test
    void aFailureOfUpkeepIsNotTheStatements() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("CREATE TABLE t AS SELECT 1 AS id, 0 AS n");
            Files.writeString(
                    Path.of(warehouse.value("SELECT replace(file_path, 'file:', '') FROM main.t.files")), "damaged");
            insert(warehouse, 9);
            assertThat(warehouse.value(FILES)).isEqualTo("10");
        }
    }

    @Test
    void aLongHistoryHasRarerRoundsUntilRowsAreDeleted() throws SQLException {
        String rounds = "SELECT count(*) FROM main.t.snapshots WHERE operation = 'replace'";
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("CREATE TABLE t AS SELECT range::INT AS id, 0 AS n FROM range(1000)");
            insert(warehouse, 240);
            int before = Integer.parseInt(warehouse.value(rounds));
            insert(warehouse, 30);
            assertThat(Integer.parseInt(warehouse.value(rounds))).isEqualTo(before + 2);

            for (int id = 0; id < 28; id++) {
                warehouse.run("UPDATE t SET n = 1 WHERE id = " + id);
            }
            assertThat(Integer.parseInt(warehouse.value(rounds))).isEqualTo(before + 2 + 4);
        }
    }

    @Test
    void rewritesARowOnlyAFewTimesAndKeepsFewMetadataFiles() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("CREATE TABLE t (note VARCHAR)");
            warehouse.run("INSERT INTO t SELECT uuid() FROM range(1000);".repeat(60));
            assertThat(
                            warehouse.value(
                                    "SELECT sum(summary['added-records']::INT) <= 2 * 60000 FROM main.t.snapshots WHERE operation = 'replace'"))
                    .isEqualTo("true");
            assertThat(Integer.valueOf(warehouse.value(FILES))).isLessThan(14);
            assertThat(warehouse.contents())
                    .filteredOn(file -> file.toString().endsWith(".metadata.json"))
                    .hasSize(11);
        }
    }
}
