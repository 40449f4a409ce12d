package dev.growler.tests.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.storage.FileLists;
import dev.growler.catalog.storage.LocalFileIO;
import dev.growler.tests.Warehouse;
import dev.growler.tests.transactions.KilledStatement;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Decodes every file of a warehouse, and looks for what was erased. */
class ErasureTest {
    /** It is the greatest of its column, so bounds hold it too. */
    private static final String SECRET = "zzsecret";

    @TempDir
    Path folder;

    private static String create(int version, String mode) {
        return """
                CREATE TABLE t (id INT, name VARCHAR, town VARCHAR) PARTITIONED BY (town)
                TBLPROPERTIES ('format-version' = '%d', 'write.delete.mode' = '%2$s', 'write.update.mode' = '%2$s', 'write.summary.partition-limit' = '9');
                INSERT INTO t VALUES (1, 'a', 'here'), (2, 'zzsecret1', 'here'), (3, 'c', 'here'), (2, 'b', 'zzsecret2'), (4, 'd', 'there');
                """.formatted(version, mode);
    }

    @ParameterizedTest
    @CsvSource({"2, merge-on-read", "2, copy-on-write", "3, merge-on-read", "3, copy-on-write"})
    void leavesNoTraceOfRows(int version, String mode) throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run(create(version, mode) + """
                    ALTER TABLE t CREATE TAG audit;
                    UPDATE t SET name = 'zzsecret3' WHERE name = 'zzsecret1';
                    ALTER TABLE t CREATE BRANCH work;
                    UPDATE t SET name = 'plain' WHERE name = 'zzsecret3';
                    """ + "INSERT INTO t VALUES (5, 'e', 'there');".repeat(12));
            assertThat(traces(warehouse))
                    .anyMatch(file -> file.endsWith(".avro"))
                    .anyMatch(file -> file.endsWith(".parquet"));

            warehouse.run("ERASE FROM t WHERE id = 2 CASCADE; CHECK TABLE t");

            assertThat(traces(warehouse)).isEmpty();
            assertThat(warehouse.value("SELECT list(DISTINCT id ORDER BY id), count(*) FROM t"))
                    .isEqualTo("[1, 3, 4, 5] 15");
            assertThat(warehouse.rows("SELECT id FROM t VERSION AS OF 'audit' ORDER BY id"))
                    .containsExactly("1", "3", "4");
        }
    }

    @Test
    void leavesNoTraceOfRowsThatWereDeletedEarlier() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run(
                    create(2, "merge-on-read") + "DELETE FROM t WHERE id = 2; OPTIMIZE t; VACUUM t RETAIN 0 HOURS");
            assertThat(traces(warehouse)).isNotEmpty();
            warehouse.run("ERASE FROM t WHERE id = 2");
            assertThat(traces(warehouse)).isEmpty();
            assertThat(warehouse.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "3", "4");
        }
    }

    @ParameterizedTest
    @CsvSource({"2, merge-on-read", "3, copy-on-write"})
    void keepsTheHistoryOnlyIfNoSnapshotMatches(int version, String mode) throws Exception {
        String snapshots = "SELECT count(*) FROM main.t.snapshots";
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run(
                    create(version, mode)
                            + "ALTER TABLE t CREATE BRANCH work; DELETE FROM t WHERE id = 2; ALTER TABLE t ADD COLUMN more INT");
            warehouse.run("ERASE FROM t AS p WHERE p.id = 9 OR more = 1; CHECK TABLE t");
            assertThat(warehouse.value(snapshots)).isEqualTo("2");

            warehouse.run("ALTER TABLE t DROP BRANCH work; ERASE FROM t WHERE id = 2");
            assertThat(traces(warehouse)).isEmpty();
            assertThat(warehouse.value(snapshots)).isEqualTo("1");

            warehouse.run("DELETE FROM t WHERE id = 1; ERASE FROM t WHERE id = 2; CHECK TABLE t");
            assertThat(warehouse.value(snapshots)).isEqualTo("2");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM t WHERE id = 2; VACUUM t RETAIN 0 HOURS",
                "ALTER TABLE t DROP COLUMN id; CREATE OR REPLACE TABLE t AS SELECT 1 AS other; ALTER TABLE t ADD COLUMN id INT"
            })
    void leavesNoTraceOfRowsThatNoConditionCanFind(String script) throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run(create(2, "copy-on-write") + script);
            assertThat(traces(warehouse)).isNotEmpty();
            warehouse.run("ERASE FROM t WHERE id = 2");
            assertThat(traces(warehouse)).isEmpty();
        }
    }

    @Test
    void leavesNoTraceOfAColumnOrOfRememberedKeys() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("""
                    CREATE TABLE t AS SELECT 1 AS id, 'zzsecret' AS phone;
                    ALTER TABLE t DROP COLUMN phone;
                    ALTER TABLE t DROP COLUMN phone PURGE;
                    COPY INTO u FROM (FROM (VALUES ('a', 1, false), ('zzsecret', 1, true)) v(name, seq, gone))
                    WITH (mode = 'upsert', primary_key = 'name', dedup_sort = 'seq', hard_delete = 'gone', load_id = 'first')
                    """);
            assertThatThrownBy(() -> warehouse.run("ERASE FROM u WHERE name = 'zzsecret'"))
                    .hasMessageContaining("remembers the keys");
            warehouse.run(
                    "ERASE FROM u WHERE name = 'zzsecret' CASCADE; COPY INTO u FROM (SELECT 'b' AS name, 2 AS seq) WITH (load_id = 'first')");
            assertThat(traces(warehouse)).isEmpty();
            assertThat(warehouse.value("SELECT id, name FROM t, u")).isEqualTo("1 a");
        }
    }

    /** The files are put back as a kill between the commit and the deletions would have left them. */
    @Test
    void isFinishedByRunningItAgain() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run(create(2, "merge-on-read"));
            var before = new HashMap<Path, byte[]>();
            for (Path file : warehouse.contents()) {
                if (Files.isRegularFile(file) && file.startsWith(folder.resolve("main"))) {
                    before.put(file, Files.readAllBytes(file));
                }
            }
            warehouse.run("ERASE FROM t WHERE id = 2");
            FileLists.write(
                    before.keySet().stream().map(Path::toString).toList(),
                    folder + "/main/t/_erasing",
                    new LocalFileIO());
            for (Map.Entry<Path, byte[]> file : before.entrySet()) {
                Files.createDirectories(file.getKey().getParent());
                Files.write(file.getKey(), file.getValue());
            }

            warehouse.run("ERASE FROM t WHERE id = 2; CHECK TABLE t");

            assertThat(traces(warehouse)).isEmpty();
            assertThat(warehouse.value("SELECT count(*) FROM t")).isEqualTo("3");
        }
    }

    @Tag("peers")
    @Test
    void losesNoOtherRowInAKillAndIsFinishedByRunningItAgain() throws Exception {
        String erase = "ERASE FROM t WHERE id = 2";
        String ids = "SELECT list(id ORDER BY id) FROM t";
        var states = new ArrayList<String>();
        for (Path killed :
                KilledStatement.atManySteps(folder, create(2, "merge-on-read") + "DELETE FROM t WHERE id = 1", erase)) {
            try (var warehouse = new Warehouse(killed, Map.of("threads", "1"))) {
                states.add(warehouse.value(ids) + (traces(warehouse).isEmpty() ? "" : " with traces"));
                warehouse.run(erase + "; CHECK TABLE t");
                assertThat(traces(warehouse)).isEmpty();
                assertThat(warehouse.value(ids)).isEqualTo("[3, 4]");
            }
        }
        assertThat(states.stream().distinct())
                .containsExactly("[2, 2, 3, 4] with traces", "[3, 4] with traces", "[3, 4]");
    }

    private List<String> traces(Warehouse warehouse) throws IOException, SQLException {
        var traces = new ArrayList<String>();
        for (Path file : warehouse.contents()) {
            if (file.toString().contains(SECRET)
                    || (Files.isRegularFile(file) && decoded(file).contains(SECRET))) {
                traces.add(file.toString());
            }
        }
        return traces;
    }

    private static String decoded(Path file) throws IOException, SQLException {
        var text = new StringBuilder(Files.readString(file, StandardCharsets.ISO_8859_1));
        if (file.toString().endsWith(".parquet")) {
            try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
                text.append(Warehouse.rows(duck, "FROM read_parquet('%s')".formatted(file)));
            }
        } else if (file.toString().endsWith(".avro")) {
            try (var records = new DataFileReader<>(file.toFile(), new GenericDatumReader<Object>())) {
                records.forEach(text::append);
            }
        }
        return text.toString();
    }
}
