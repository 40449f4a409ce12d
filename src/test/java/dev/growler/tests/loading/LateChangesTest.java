package dev.growler.tests.loading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Warehouse;
import dev.growler.tests.sqllogic.Profile;
import dev.growler.tests.sqllogic.ScriptRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class LateChangesTest {
    @TempDir
    Path folder;

    private Warehouse one;

    @BeforeEach
    void connect() throws SQLException {
        one = new Warehouse(folder.resolve("lake"));
        one.run("CREATE TABLE t (id INT, lsn INT, PRIMARY KEY (id))");
    }

    @AfterEach
    void disconnect() throws SQLException {
        one.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"id INT, v INT, lsn INT", "id INT, v INT"})
    void anyOrderOfArrivalGivesTheSameRows(String columns) throws SQLException {
        one.run("CREATE OR REPLACE TABLE t (%s, PRIMARY KEY (id))".formatted(columns));
        var random = new Random(1);
        var latest = new TreeMap<Integer, Integer>();
        var changes = new ArrayList<String>();
        for (int lsn = 0; lsn < 72; lsn++) {
            int id = random.nextInt(20);
            boolean gone = random.nextBoolean();
            changes.add("(%d, %d, %d, %s)".formatted(id, lsn, lsn, gone));
            latest.put(id, lsn);
            latest.keySet().removeIf(key -> gone && key == id);
        }
        Collections.shuffle(changes, random);
        for (int from = 0; from < changes.size(); from += 12) {
            one.run(load(
                    "FROM (VALUES %s) v(id, v, lsn, gone)"
                            .formatted(String.join(", ", changes.subList(from, from + 12))),
                    random.nextBoolean() ? "upsert" : "delete-insert"));
        }
        assertThat(one.rows("SELECT id, v FROM t ORDER BY id"))
                .isEqualTo(latest.entrySet().stream()
                        .map(row -> row.getKey() + " " + row.getValue())
                        .collect(Collectors.toList()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"upsert", "delete-insert"})
    void aDeletionAndAnOlderChangeConflictInEitherOrder(String mode) throws SQLException {
        try (var rival = new Warehouse(folder.resolve("lake"))) {
            one.run("INSERT INTO t VALUES (0, 0); BEGIN; " + load(change(1, 7, false), mode));
            rival.run(load(change(1, 9, true), mode));
            assertThatThrownBy(() -> one.run("COMMIT")).hasMessageContaining("another writer");

            one.run("BEGIN; " + load(change(2, 9, true), mode));
            rival.run(load(change(2, 7, false), mode));
            assertThatThrownBy(() -> one.run("COMMIT")).hasMessageContaining("another writer");

            one.run("BEGIN; " + load(change(3, 9, true), mode));
            rival.run(load(change(4, 7, false), mode));
            one.run("COMMIT; " + load(change(3, 7, false), mode));
        }
        assertThat(ids()).isEqualTo("[0, 2, 4]");
    }

    @Test
    void deletionsFollowTheTablesHistory() throws Exception {
        new ScriptRunner(
                        Path.of("sql/loading/late_history.once").toAbsolutePath(),
                        folder.resolve("other"),
                        Profile.DEFAULT)
                .run();
    }

    @Test
    void changesThatArriveInOrderOpenNoRun() throws Exception {
        one.run(load("SELECT range AS id, 5 AS lsn, true AS gone FROM range(5000)", "upsert"));
        for (Path run : runs()) {
            Files.delete(run);
        }
        one.run(load(change(1, 6, false), "upsert") + ";" + load(change(2, 6, true), "upsert") + ";"
                + load(change(5000, 1, false), "upsert"));
        assertThatThrownBy(() -> one.run(load(change(3, 4, false), "upsert"))).hasMessageContaining("load record");
        assertThat(ids()).isEqualTo("[1, 5000]");
    }

    @Test
    void aRollbackLeavesNoRun() throws Exception {
        one.run("BEGIN; " + load(change(1, 9, true), "upsert"));
        assertThat(runs()).hasSize(1);
        one.run("ROLLBACK");
        assertThat(runs()).isEmpty();
    }

    @Test
    void mergedRunsOutlastExpiryAndRelocation() throws Exception {
        for (int id = 1; id <= 5; id++) {
            one.run(load(change(id, 9, true), "upsert"));
        }
        one.run("CALL expire_snapshots('t', now() + INTERVAL 1 DAY); VACUUM t");
        assertThat(runs()).hasSize(2);

        one.close();
        one = new Warehouse(Files.move(folder.resolve("lake"), folder.resolve("moved")));
        one.run("CALL relocate();" + load("SELECT range AS id, 7 AS lsn, false AS gone FROM range(7)", "upsert"));
        assertThat(ids()).isEqualTo("[0, 6]");
        one.run("DROP TABLE t PURGE");
        assertThat(runs()).isEmpty();
    }

    private static String change(int id, int lsn, boolean gone) {
        return "SELECT %d AS id, %d AS lsn, %s AS gone".formatted(id, lsn, gone);
    }

    private static String load(String query, String mode) {
        return "COPY INTO t FROM (%s) WITH (mode = '%s', dedup_sort = 'lsn DESC', hard_delete = 'gone')"
                .formatted(query, mode);
    }

    private String ids() throws SQLException {
        return one.value("SELECT list(id ORDER BY id) FROM t");
    }

    private List<Path> runs() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".parquet")
                            && file.resolveSibling("").endsWith("_loads"))
                    .toList();
        }
    }
}
