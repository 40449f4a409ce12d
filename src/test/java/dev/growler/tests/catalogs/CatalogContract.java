package dev.growler.tests.catalogs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.store.Atomicity;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every catalog must do, or refuse before it writes. Each test has a schema of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class CatalogContract {
    private static final int WRITERS = 4;
    private static final int ROUNDS = 4;

    private final Atomicity atomicity;
    private final boolean hasViews;
    private final Deque<AutoCloseable> servers = new ArrayDeque<>();
    private int schemas;
    private String schema;
    boolean dropsOnlyWithPurge;
    Map<String, String> properties;
    Client client;

    CatalogContract(Atomicity atomicity, boolean hasViews) {
        this.atomicity = atomicity;
        this.hasViews = hasViews;
    }

    /** Gives the properties, with the target. */
    abstract Map<String, String> start(Path folder) throws Exception;

    final <T extends AutoCloseable> T own(T server) {
        servers.push(server);
        return server;
    }

    @BeforeAll
    void startServers(@TempDir Path folder) throws Exception {
        properties = Servers.with(
                start(folder), "cache.path", folder.resolve("cache").toString(), "threads", "1");
    }

    @AfterAll
    void stopServers() throws Exception {
        for (AutoCloseable server : servers) {
            server.close();
        }
    }

    @BeforeEach
    void createSchema() throws SQLException {
        schema = "schema" + ++schemas;
        try (Client first = Client.of(properties)) {
            first.run("CREATE SCHEMA " + schema + schemaClauses(schema));
        }
        client = connect();
    }

    @AfterEach
    void disconnect() throws SQLException {
        client.close();
    }

    String schemaClauses(String name) {
        return "";
    }

    final Client connect() throws SQLException {
        Client other = Client.of(properties);
        other.run("USE " + schema);
        return other;
    }

    @Test
    void definesTables() throws SQLException {
        client.run("""
                CREATE TABLE t (id BIGINT, s STRUCT(a INT), day DATE, PRIMARY KEY (id)) PARTITIONED BY (month(day)) SORTED BY (id) COMMENT 'First';
                INSERT INTO t VALUES (1, {a: 2}, '2026-01-31');
                ALTER TABLE t ADD COLUMN name VARCHAR;
                ALTER TABLE t RENAME COLUMN s TO r;
                ALTER TABLE t ADD PARTITION FIELD bucket(2, id);
                ALTER TABLE t CREATE TAG first;
                ALTER TABLE t RENAME TO u
                """);
        assertThat(client.value("SELECT id, r.a, name FROM u")).isEqualTo("1 2 null");
        assertThat(client.value("SHOW CREATE TABLE u"))
                .contains("PRIMARY KEY (id)", "month(day), bucket(2, id)", "SORTED BY (id", "First");
        client.run("CREATE OR REPLACE TABLE u AS SELECT 'new' AS other");
        assertThat(client.value("SELECT other, id FROM u, u VERSION AS OF 'first' AS old"))
                .isEqualTo("new 1");
        assertThatThrownBy(() -> client.run("CREATE TABLE U (x INT)")).hasMessageContaining("already exists");
        assertThat(client.run("DROP TABLE u PURGE; CREATE TABLE v (x INT); CREATE TABLE w (x INT)"))
                .isEmpty();
        assertThat(client.rows("SHOW TABLES")).containsExactly("v", "w");
        if (dropsOnlyWithPurge) {
            assertThatThrownBy(() -> client.run("DROP TABLE v")).hasMessageContaining("purge");
            client.run("DROP TABLE v PURGE; DROP TABLE w PURGE");
        }
        client.run("USE main; DROP SCHEMA " + schema + " CASCADE; CREATE TABLE main.plain AS SELECT 1 AS x");
        assertThat(client.rows("SHOW SCHEMAS")).contains("main").doesNotContain(schema);
    }

    @Test
    void refreshesMaterializedViewsTogetherOrInTurn() throws SQLException {
        client.run("""
      CREATE TABLE t AS SELECT 1 AS x;
      CREATE MATERIALIZED VIEW doubled AS SELECT 2 * x AS x FROM t;
      CREATE MATERIALIZED VIEW counted AS SELECT x, count(*) FROM doubled GROUP BY x;
      COPY INTO t FROM (SELECT 1 AS x) WITH (refresh = true)""");
        assertThat(client.value("FROM counted")).isEqualTo("2 2");
        client.run("DROP MATERIALIZED VIEW counted PURGE; DROP MATERIALIZED VIEW doubled PURGE");
    }

    @Test
    void definesViewsOrSaysThatItCannot() throws SQLException {
        client.run("CREATE TABLE t AS SELECT 1 AS x");
        if (!hasViews) {
            assertThatThrownBy(() -> client.run("CREATE VIEW v AS FROM t")).hasMessageContaining("has no views");
            return;
        }
        client.run("CREATE VIEW v AS FROM t; CREATE OR REPLACE VIEW v AS SELECT x + 1 AS y FROM t");
        assertThat(client.value("SELECT y FROM v")).isEqualTo("2");
        client.run("DROP VIEW v");
        assertThat(client.rows("SHOW TABLES")).containsExactly("t");
    }

    @ParameterizedTest
    @CsvSource({"2, merge-on-read", "2, copy-on-write", "3, merge-on-read"})
    void changesRows(int version, String mode) throws SQLException {
        client.run("""
                CREATE TABLE t PARTITIONED BY (part)
                WITH ('format-version' = 'V', 'write.delete.mode' = 'M', 'write.update.mode' = 'M', 'write.merge.mode' = 'M')
                AS SELECT range AS id, range % 2 AS part, 'old' AS name FROM range(6);
                DELETE FROM t WHERE id = 0;
                UPDATE t SET name = 'updated' WHERE id = 1;
                MERGE INTO t USING (VALUES (2), (6)) s(id) ON t.id = s.id
                WHEN MATCHED THEN UPDATE SET name = 'merged' WHEN NOT MATCHED THEN INSERT VALUES (s.id, 0, 'new');
                COPY INTO t FROM (SELECT 3 AS id, 'loaded' AS name) WITH (mode = 'upsert', primary_key = 'id', load_id = 'once');
                COPY INTO t FROM (SELECT 9 AS id) WITH (load_id = 'once')
                """.replace("'V'", "'" + version + "'").replace("'M'", "'" + mode + "'"));
        String state = "SELECT string_agg(id || name, ' ' ORDER BY id), (SELECT count(*) FROM t) FROM t";
        assertThat(client.value(state)).isEqualTo("1updated 2merged 3loaded 4old 5old 6new 6");
        client.run("OPTIMIZE t; CALL expire_snapshots('t', now()); VACUUM t; CHECK TABLE t");
        try (Client other = connect()) {
            assertThat(other.value(state)).isEqualTo("1updated 2merged 3loaded 4old 5old 6new 6");
            assertThat(other.value("SELECT count(*) FROM \"t$all_files\"")).isEqualTo("2");
        }
    }

    @Test
    void aFailedCreationLeavesNoTableAndAFirstLoadMakesOne(@TempDir Path folder) throws Exception {
        String load = "COPY INTO t FROM '%s'".formatted(Files.writeString(folder.resolve("rows.csv"), "id\n1\n2\n"));
        assertThatThrownBy(() ->
                        client.run("CREATE TABLE t AS SELECT if(range < 9, range, error('late')) AS id FROM range(10)"))
                .hasMessageContaining("late");
        client.run("EXPLAIN %s; BEGIN; %1$s; ROLLBACK".formatted(load));
        assertThat(client.rows("SHOW TABLES")).isEmpty();
        client.run(load + ";" + load);
        assertThat(client.rows("FROM t ORDER BY id")).containsExactly("1", "2");
        assertThat(client.rows(
                        "SELECT table_name FROM information_schema.tables WHERE table_schema = current_schema()"))
                .containsExactly("t");
    }

    @Test
    void compactsByItselfAndRestores() throws SQLException {
        client.run("CREATE TABLE t AS SELECT 0 AS id; ALTER TABLE t CREATE TAG first; BEGIN;"
                + "INSERT INTO t VALUES (1);".repeat(7) + "COMMIT");
        assertThat(client.value("SELECT sum(id), (SELECT count(*) FROM \"t$files\") FROM t"))
                .isEqualTo("7 1");
        client.run("RESTORE TABLE t TO VERSION AS OF 'first'");
        assertThat(client.rows("FROM t")).containsExactly("0");
    }

    @Test
    void aDeletedKeyIsRemembered() throws SQLException {
        String load =
                "COPY INTO t FROM (FROM (VALUES %s) v(id, lsn, gone)) WITH (mode = 'upsert', primary_key = 'id', dedup_sort = 'lsn DESC', hard_delete = 'gone')";
        client.run(load.formatted("(1, 9, true)"));
        client.run(load.formatted("(1, 7, false), (2, 7, false)"));
        assertThat(client.value("SELECT list(id) FROM t")).isEqualTo("[2]");
    }

    @Test
    void aTransactionOnOneTableIsWhole() throws SQLException {
        try (Client other = connect()) {
            client.run(
                    "BEGIN; CREATE TABLE t (n INT); INSERT INTO t VALUES (1); ALTER TABLE t ADD COLUMN m INT; UPDATE t SET m = 2");
            assertThatThrownBy(() -> other.run("FROM t")).hasMessageContaining("does not exist");
            client.run("COMMIT; BEGIN; DELETE FROM t; ROLLBACK; BEGIN; INSERT INTO t VALUES (3, 3)");
            other.run("INSERT INTO t VALUES (4, 4)");
            client.run("COMMIT; BEGIN; UPDATE t SET n = 0");
            other.run("UPDATE t SET m = m + 1");
            assertThatThrownBy(() -> client.run("COMMIT"))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("40001"));
            assertThat(client.rows("FROM t ORDER BY n")).containsExactly("1 3", "3 4", "4 5");
        }
    }

    @Test
    void twoTablesCommitTogetherOrTheSecondIsRefused() throws SQLException {
        client.run("CREATE TABLE a AS SELECT 10 AS n; CREATE TABLE b AS SELECT 0 AS n; BEGIN; UPDATE a SET n = 9");
        if (atomicity != Atomicity.EVERYTHING) {
            assertThatThrownBy(() -> client.run("CREATE TABLE c AS SELECT 1 AS n"))
                    .hasMessageContaining("this catalog commits");
            assertThatThrownBy(() -> client.run("DROP TABLE b")).hasMessageContaining("this catalog commits");
        }
        if (atomicity == Atomicity.ONE_TABLE) {
            assertThatThrownBy(() -> client.run("UPDATE b SET n = 1")).hasMessageContaining("one table at a time");
            client.run("ROLLBACK");
            return;
        }
        try (Client other = connect()) {
            client.run("UPDATE b SET n = 1");
            other.run("UPDATE b SET n = 5");
            assertThatThrownBy(() -> client.run("COMMIT")).hasMessageContaining("another writer");
            assertThat(other.value("FROM a, b")).isEqualTo("10 5");
            client.run("SET branch = 'audit'; UPDATE a SET n = 9; UPDATE b SET n = 6; PUBLISH BRANCH audit");
            assertThat(other.value("FROM a, b")).isEqualTo("9 6");
        }
    }

    @Test
    void writersLoseAndDoubleNothing() throws Exception {
        client.run("CREATE TABLE counter AS SELECT 0 AS n; CREATE TABLE log (writer INT, round INT)");
        ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
        List<Callable<Integer>> writers = IntStream.range(0, WRITERS)
                .<Callable<Integer>>mapToObj(writer -> () -> {
                    try (Client own = connect()) {
                        for (int round = 0; round < ROUNDS; round++) {
                            own.run("UPDATE counter SET n = n + 1; BEGIN; INSERT INTO log VALUES (%d, %d); COMMIT"
                                    .formatted(writer, round));
                        }
                    }
                    return writer;
                })
                .toList();
        for (Future<Integer> done : threads.invokeAll(writers)) {
            assertThat(done.get()).isNotNull();
        }
        threads.shutdown();
        assertThat(client.value("SELECT (FROM counter), count(*), count(DISTINCT (writer, round)) FROM log"))
                .isEqualTo("16 16 16");
        client.run("CHECK TABLE counter; CHECK TABLE log");
    }
}
