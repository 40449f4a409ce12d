package dev.growler.tests.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.storage.Disk;
import dev.growler.tests.Child;
import dev.growler.tests.Following;
import dev.growler.tests.Program;
import dev.growler.tests.Waits;
import dev.growler.tests.Warehouse;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What SYNC must do with every kind of database. Each test has a database and a warehouse of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SyncContract<S extends Source> {
    /** PostgreSQL keeps such a value outside its row, and leaves it out of the log while it is unchanged. */
    static final String LARGE = "x".repeat(5000);

    Program server;
    S source;
    Warehouse warehouse;
    Path folder;

    abstract Program start() throws Exception;

    abstract S newSource() throws Exception;

    @BeforeAll
    void startServer() throws Exception {
        server = start();
    }

    @AfterAll
    void stopServer() {
        server.close();
    }

    @BeforeEach
    void connect(@TempDir Path temporary) throws Exception {
        folder = temporary;
        source = newSource();
        warehouse = new Warehouse(folder.resolve("warehouse"));
    }

    @AfterEach
    void disconnect() throws SQLException {
        source.close();
        warehouse.close();
    }

    @Test
    void copiesWholeTablesAndKeepsDeletedRowsIfAsked() throws Exception {
        fill("a", "b");
        assertThat(warehouse.rows("DISCOVER '%s' WITH (tables = 'a')".formatted(source.url())))
                .anyMatch(row -> row.matches("\\S+ a _?id .* 1"))
                .noneMatch(row -> row.contains(" b "));
        assertThat(sync("mode = 'full', soft_delete = true")).containsExactly("raw.a 3 0 0", "raw.b 3 0 0");
        source.delete("a", 2);
        source.addColumn("a");
        sync("mode = 'full', soft_delete = true, tables = 'a'");
        assertThat(warehouse.rows(
                        "SELECT id, extra, _op_type, _cdc_timestamp, _synced_at <= now() FROM raw.a ORDER BY id"))
                .containsExactly("1 7 r null true", "2 null d null true", "3 7 r null true");

        sync("mode = 'full', normalize = false");
        assertThat(warehouse.rows("SELECT data ->> 'id', data ->> 'extra' FROM raw.a ORDER BY ALL"))
                .containsExactly("1 7", "3 7");
        // Stored rows are found by it, so no release may compute it otherwise.
        assertThat(warehouse.value(
                        "SELECT _row_key IN (md5('[1]'), md5('[\"1\"]')) FROM raw.a WHERE data ->> 'id' = '1'"))
                .isEqualTo("true");
    }

    @Test
    void refreshesTheViewsOfItsMirrors() throws Exception {
        fill("a");
        sync("mode = 'cdc'");
        warehouse.run("CREATE MATERIALIZED VIEW numbers AS SELECT n FROM raw.a");
        source.delete("a", 2);
        source.put("a", 4, 9, "new");
        sync("mode = 'cdc', refresh = true");
        assertThat(
                        warehouse.value(
                                "SELECT (SELECT list(n ORDER BY n) FROM numbers), stale, last_refresh_mode FROM materialized_views()"))
                .isEqualTo("[1, 3, 9] false incremental");
    }

    @Test
    void aCursorMissesNoRowThatSharesItsLastValue() throws Exception {
        fill("a");
        String options = "mode = 'incremental', cursor = 'n'";
        sync(options);
        assertThat(sync(options)).containsExactly("raw.a 0 0 0");
        source.put("a", 4, 3, "tie");
        source.put("a", 1, 5, "later");
        assertThat(sync(options)).containsExactly("raw.a 1 1 0");
        assertMirrored("a");
        assertThat(warehouse.rows("SELECT _op_type FROM raw.a ORDER BY id")).containsExactly("u", "r", "r", "c");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", lookback = 0"})
    void aCursorMissesNoRowThatIsCommittedLate(String lookback) throws Exception {
        fill("a");
        String options = "mode = 'incremental', cursor = 'n'" + lookback;
        try (AutoCloseable late = source.beginInsert("a", 4, 4)) {
            for (int id = 5; id <= 7; id++) {
                source.put("a", id, id, "");
                sync(options);
            }
        }
        assertThat(sync(options)).containsExactly("raw.a 1 0 0");
        assertMirrored("a");
    }

    /** A row whose cursor stays behind shows what is no longer read. */
    @Test
    void aCursorMovesOnOnceEarlierWritesHaveEnded() throws Exception {
        fill("a");
        String options = "mode = 'incremental', cursor = 'n', lookback = 0";
        sync(options);
        var notes = new AtomicInteger();
        Waits.until(() -> {
            source.put("a", 1, 1, "note " + notes.incrementAndGet());
            return sync(options).equals(List.of("raw.a 0 0 0"));
        });
        source.put("a", 1, 4, "");
        assertThat(sync(options)).containsExactly("raw.a 0 1 0");
    }

    @Test
    void aViewIsCopiedIfItIsNamed() throws Exception {
        fill("a");
        source.createView("v", "a");
        assertThat(sync("mode = 'full'")).containsExactly("raw.a 3 0 0");
        assertThat(sync("mode = 'full', tables = 'v'")).containsExactly("raw.v 2 0 0");
        String options = "mode = 'incremental', cursor = 'n', tables = '*, v'";
        sync(options);
        source.put("a", 2, 0, "");
        sync(options);
        assertThat(warehouse.rows("SELECT id FROM raw.v")).containsExactly("3");
        assertThatThrownBy(() -> sync("mode = 'cdc', tables = 'v'"))
                .hasMessageContainingAll("is a view", "mode = 'full'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mode = 'cdc'", "mode = 'incremental', cursor = 'n'"})
    void aFollowerGoesOnWithoutANewTableThatIsRefused(String mode) throws Exception {
        fill("a");
        try (RunningSync follower = follow(mode + ", batch_interval = '100 ms'")) {
            follower.awaitRounds(1);
            warehouse.run("CREATE TABLE raw.b (n INT)");
            fill("b");
            follower.await(() -> follower.heard.stream()
                    .anyMatch(line -> line.matches("The new table .*b is not synced.*SYNC did not create.*")));
        }
        try (RunningSync follower = follow(mode + ", batch_interval = '100 ms'")) {
            source.put("a", 4, 4, "");
            follower.await(() -> mirrored("a").equals(source.rows("a")));
            warehouse.run("DROP TABLE raw.b");
            source.put("b", 4, 4, "");
            follower.await(() -> warehouse.rows("SHOW TABLES FROM raw").contains("b")
                    && mirrored("b").equals(source.rows("b")));
        }
    }

    @Test
    void capturesChangesOfRowsKeysAndDefinitions() throws Exception {
        fill("a", "b", "idle");
        sync("mode = 'cdc'");
        source.bump("a", 1, 2);
        source.move("a", 2, 9);
        source.put("a", 2, 0, "again");
        source.move("a", 9, 10);
        source.bump("a", 10, 10);
        source.delete("a", 3);
        assertThat(sync("mode = 'cdc'")).containsExactly("raw.a 1 2 1");
        assertMirrored("a");
        assertThat(warehouse.rows(
                        "SELECT DISTINCT _cdc_timestamp BETWEEN now() - INTERVAL 5 MINUTES AND now() FROM raw.a"))
                .containsExactly("true");

        source.bump("a", 1, 1);
        source.addColumn("a");
        source.bump("a", 1, 1);
        source.bump("b", 1, 3);
        source.truncate("b");
        source.put("b", 5, 5, "after");
        fill("c");
        sync("mode = 'cdc'");
        assertMirrored("a", "b", "c", "idle");
        assertThat(warehouse.rows("SELECT DISTINCT extra FROM raw.a")).containsExactly("7");
        assertThat(sync("mode = 'cdc'")).isEmpty();
        assertThat(warehouse.value("SELECT count(*) FROM raw.idle.snapshots")).isEqualTo("1");
    }

    @Test
    void aTableThatIsRolledBackIsCopiedAgainWithItsDeletedRows() throws Exception {
        fill("a");
        String options = "mode = 'cdc', soft_delete = true, normalize = false";
        sync(options);
        source.delete("a", 1);
        source.bump("a", 2, 2);
        sync(options);
        String state = "SELECT data ->> 'id', data ->> 'n', length(data ->> 'note'), _op_type FROM raw.a ORDER BY ALL";
        assertThat(warehouse.rows(state)).containsExactly("1 1 5000 d", "2 3 5000 u", "3 3 5000 r");

        warehouse.run("CALL rollback_to_snapshot('raw.a', %s)"
                .formatted(warehouse.value("SELECT snapshot_id FROM raw.a.snapshots WHERE parent_id IS NULL")));
        sync(options);
        assertThat(warehouse.rows(state)).containsExactly("1 1 5000 d", "2 3 5000 r", "3 3 5000 r");
    }

    @Test
    void followsThroughARestartAndCompacts() throws Exception {
        fill("a");
        try (RunningSync follower = follow("mode = 'cdc', batch_rows = 1, batch_interval = '100 ms'")) {
            follower.await(() -> follower.heard.contains("Synced 0 changes; caught up"));
            for (int id = 4; id < 18; id++) {
                source.put("a", id, id, "");
            }
            follower.await(() -> mirrored("a").equals(source.rows("a")));
            source.restart();
            source.delete("a", 1);
            follower.await(() -> mirrored("a").equals(source.rows("a")));
            assertThat(follower.heard).anyMatch(line -> line.startsWith("Synced 1 change; the lag is"));
        }
        assertMirrored("a");
        assertThat(warehouse.value("SELECT count(*) < 14 FROM raw.a.data_files"))
                .isEqualTo("true");
    }

    /** {@code -Dkills} says how often. The first kill may come during the first copy, which the changes do not wait for either. */
    @Test
    void aKilledSyncLosesAndDoublesNothing() throws Exception {
        List<String> tables = tablesToChange();
        var stop = new AtomicBoolean();
        var changing = new FutureTask<>(() -> {
            for (var random = new SplittableRandom(1); !stop.get(); Thread.sleep(2)) {
                change(tables.get(random.nextInt(tables.size())), random);
            }
            return true;
        });
        new Thread(changing).start();
        var random = new SplittableRandom(2);
        for (int kill = 0; kill < Integer.getInteger("kills", 2); kill++) {
            Process follower = Child.start(
                    Following.class,
                    folder.resolve("scratch"),
                    folder.resolve("warehouse"),
                    statement("mode = 'cdc', follow = true, batch_rows = 200, batch_interval = 0"));
            try (BufferedReader reports = follower.inputReader(UTF_8)) {
                for (int line = 0; line < kill % 4 * 2; line++) {
                    assertThat(reports.readLine()).matches("Synced .*|Table .* was copied again");
                }
                Thread.sleep(kill % 4 == 0 ? random.nextInt(3000, 7000) : random.nextInt(1000));
                assertThat(follower.isAlive())
                        .as(() -> reports.lines().collect(joining("\n")))
                        .isTrue();
            } finally {
                follower.destroyForcibly().waitFor();
                Disk.discard(folder.resolve("scratch"));
            }
        }
        stop.set(true);
        changing.get();
        sync("mode = 'cdc'");
        assertMirrored(tables.toArray(String[]::new));
        assertThat(warehouse.value("SELECT count(*) > 0 FROM raw.a WHERE _op_type <> 'r'"))
                .as("changes were streamed")
                .isEqualTo("true");
        warehouse.run("CHECK TABLE raw.a");
    }

    List<String> tablesToChange() throws Exception {
        fill("a", "b");
        return List.of("a", "b");
    }

    void change(String table, SplittableRandom random) throws Exception {
        int id = random.nextInt(300);
        switch (random.nextInt(8)) {
            case 0 -> source.delete(table, id);
            case 1 -> source.move(table, id, (id + random.nextInt(1, 5)) % 300);
            case 2, 3 -> source.bump(table, id, id + random.nextInt(5));
            default -> source.put(table, id, random.nextInt(100), LARGE.substring(random.nextInt(LARGE.length())));
        }
    }

    final void fill(String... tables) throws Exception {
        for (String table : tables) {
            source.create(table);
            for (int id = 1; id <= 3; id++) {
                source.put(table, id, id, LARGE);
            }
        }
    }

    final String statement(String options) {
        return statement(source.url(), options);
    }

    static String statement(String url, String options) {
        return "SYNC SCHEMA raw FROM '%s' WITH (%s)".formatted(url, options);
    }

    final RunningSync follow(String options) throws SQLException {
        return new RunningSync(folder.resolve("warehouse"), statement(options + ", follow = true"));
    }

    /** Each table's name, and its rows inserted, updated and deleted. */
    final List<String> sync(String options) throws SQLException {
        return warehouse.rows(statement(options)).stream()
                .map(row -> row.replaceFirst("^(.+) 0 0 (\\d+ \\d+ \\d+) 0 .*", "$1 $2"))
                .toList();
    }

    final void assertMirrored(String... tables) throws Exception {
        for (String table : tables) {
            assertThat(mirrored(table)).as(table).isEqualTo(source.rows(table));
        }
    }

    /** The rows of a table that was streamed are those of a copy, in every column. */
    final void assertStreamedAsCopied(String table) throws SQLException {
        warehouse.run(
                "SYNC SCHEMA copied FROM '%s' WITH (mode = 'full', tables = '%s')".formatted(source.url(), table));
        String query =
                "SELECT * EXCLUDE (_synced_at, _op_type, _cdc_timestamp) FROM %s." + table + " ORDER BY _row_key";
        assertThat(warehouse.rows(query.formatted("raw")))
                .isNotEmpty()
                .isEqualTo(warehouse.rows(query.formatted("copied")));
        assertThat(warehouse.rows("FROM raw.%s WHERE _op_type = 'r'".formatted(table)))
                .isEmpty();
    }

    private List<String> mirrored(String table) throws SQLException {
        return warehouse.rows("SELECT id, n, length(note) FROM raw.%s ORDER BY 1, 2, 3".formatted(table));
    }
}
