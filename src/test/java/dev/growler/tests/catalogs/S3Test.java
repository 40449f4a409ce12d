package dev.growler.tests.catalogs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.growler.catalog.storage.RoutingFileIO;
import dev.growler.jdbc.GrowlerConnection;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.tests.Program;
import dev.growler.tests.foreign.ForeignTable;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables and sources on MinIO, under the embedded catalog. */
@Tag("peers")
class S3Test extends StoreContract {
    private static Program minio;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        minio = Servers.minio();
    }

    @AfterAll
    static void stop() {
        minio.close();
    }

    @Override
    String bucket() {
        return "s3://lake";
    }

    @Override
    Map<String, String> keys() {
        return Servers.keys(minio);
    }

    @Test
    void fetchesOnlyTheColumnsThatItUsesAndOnlyOnce() throws Exception {
        try (var meter = new Meter(minio.port);
                Client client = connect(folder, "s3.endpoint", meter.uri(), "cache.size", "1GB")) {
            client.run("CREATE TABLE t PARTITIONED BY (part) AS SELECT range % 4 AS part, range AS id, "
                    + IntStream.range(0, 14)
                            .mapToObj(i -> "(hash(range + %d) >> 24)::BIGINT AS c%d".formatted(i * 1_000_000, i))
                            .collect(Collectors.joining(", "))
                    + " FROM range(200000)");
            long bytes = Long.parseLong(client.value("SELECT sum(column_sizes[5] + column_sizes[9]) FROM \"t$files\""));
            String query = "SELECT sum(c2) FROM (FROM t) WHERE c6 > 0";
            meter.received.set(0);
            String sum = client.value(query);
            assertThat(meter.received.getAndSet(0)).isBetween(bytes, bytes * 13 / 10);
            try (Client second = connect(folder, "s3.endpoint", meter.uri(), "cache.size", "1GB")) {
                assertThat(second.value(query)).isEqualTo(sum);
            }
            assertThat(meter.received.get()).as("metadata alone").isLessThan(30_000);
            assertThat(Files.getPosixFilePermissions(folder.resolve("cache")))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        }
    }

    @Test
    void fetchesOnlyTheRowGroupsThatAQueryNeeds() throws Exception {
        try (var meter = new Meter(minio.port);
                Client client = connect(folder, "s3.endpoint", meter.uri())) {
            client.run("CREATE TABLE t (id BIGINT, n BIGINT, name TEXT) WITH ('growler.upkeep' = 'off', '%s' = '8192')"
                    .formatted(WriteLayout.GROUP_ROWS));
            for (int file = 0; file < 8; file++) {
                client.run("INSERT INTO t SELECT range, hash(range) >> 1, md5(range::TEXT) FROM range(%d, %d)"
                        .formatted(file * 65_536, (file + 1) * 65_536));
            }
            client.run("DELETE FROM t WHERE id IN (3, 300001, 524287)");
            long rowGroup = Long.parseLong(client.value("SELECT sum(file_size_in_bytes) FROM t.data_files")) / 64;
            var answers = new LinkedHashMap<String, String>();
            answers.put("SELECT count(name) FROM (FROM t LIMIT 0)", "0");
            answers.put("FROM t WHERE id = 300002", "300002");
            answers.put("FROM t LIMIT 10", "0");
            answers.put("SELECT name FROM t LIMIT 10", "cfcd208495d565ef66e7dff9f98764da");
            answers.put("FROM t ORDER BY id DESC LIMIT 10", "524286");
            answers.put("FROM t WHERE id > 200000 AND n % 2 < 2 ORDER BY id, name LIMIT 10 OFFSET 5", "200006");
            for (var query : answers.entrySet()) {
                meter.received.set(0);
                assertThat(client.rows(query.getKey()).get(0).split(" ", -1)[0]).isEqualTo(query.getValue());
                assertThat(meter.received).as(query.getKey()).hasValueLessThan(rowGroup * 3 / 2);
            }

            meter.received.set(0);
            assertThat(String.join("\n", client.rows("EXPLAIN FROM t"))).containsIgnoringCase("parquet");
            try (PreparedStatement prepared = client.connection().prepareStatement("FROM t")) {
                assertThat(prepared.getMetaData().getColumnCount()).isEqualTo(3);
            }
            assertThat(meter.received).as("footers alone").hasValueLessThan(rowGroup * 3 / 4);

            meter.received.set(0);
            client.run("UPDATE t SET n = -1 WHERE id = 300003");
            assertThat(meter.received).hasValueLessThan(rowGroup * 3 / 2);
            assertThat(client.rows("SELECT id, n < 0 FROM t WHERE id + 0 BETWEEN 300000 AND 300004 ORDER BY id"))
                    .containsExactly("300000 false", "300002 false", "300003 true", "300004 false");

            client.run(
                    "ALTER TABLE t SET TBLPROPERTIES ('write.delete.mode' = 'copy-on-write'); DELETE FROM t WHERE id = 100000");
            assertThat(client.value("SELECT count(name) FROM t"))
                    .as("a rewrite keeps the other row groups")
                    .isEqualTo("524284");
        }
    }

    @ParameterizedTest
    @CsvSource({"2, truncate(16)", "3, none"})
    void someRowGroupsGiveTheAnswersOfAll(int version, String metrics) throws SQLException {
        try (Client client = connect(folder, "external_access", "false")) {
            client.run("""
                    CREATE TEMP TABLE model AS SELECT range AS id, range // 7000 AS tied,
                      CASE WHEN range NOT BETWEEN 9000 AND 15000 THEN range::INT END AS gaps,
                      CASE range WHEN 5000 THEN 'nan' WHEN 12000 THEN '-0.0' WHEN 20000 THEN NULL ELSE range - 12000.0::DOUBLE END AS real,
                      (range / 100 - 50)::DECIMAL(9, 2) AS price, DATE '1969-01-01' + (range // 10)::INT AS day,
                      to_timestamp(range) AS moment, ['a', 'B', 'é', '😀'][1 + range // 8000] || lpad(range::TEXT, 30, '0') AS name,
                      hash(range)::TEXT AS note FROM range(30000);
                    CREATE TABLE t WITH ('growler.upkeep' = 'off', 'format-version' = '%d', '%s' = '2048',
                      'write.metadata.metrics.default' = '%s') AS FROM model WHERE id < 16000;
                    INSERT INTO t FROM model WHERE id >= 16000
                    """.formatted(version, WriteLayout.GROUP_ROWS, metrics));
            for (String table : List.of("t", "model")) {
                client.run("""
                        DELETE FROM $ WHERE id > 27000 AND id <> 28000 OR id IN (0, 7000, 21000);
                        UPDATE $ SET note = 'new' WHERE id IN (4500, 13000, 22000);
                        MERGE INTO $ USING (VALUES (9000), (9001), (28001)) AS given(key) ON id = key
                          WHEN MATCHED THEN UPDATE SET note = 'merged' WHEN NOT MATCHED THEN INSERT (id) VALUES (key);
                        ALTER TABLE $ RENAME price TO cost; ALTER TABLE $ ALTER gaps TYPE BIGINT
                        """.replace("$", table));
            }
            var queries = new ArrayList<>(List.of(
                    "SELECT count(*), bit_xor(hash(id, note)) FROM $",
                    "FROM $ WHERE id IN (2, 4500, 6999, 7000, 7001, 21000, 21001) ORDER BY id",
                    "SELECT count(*), sum(id) FROM $ WHERE gaps IS NULL OR gaps = 26000",
                    "SELECT id FROM $ WHERE real > 15000 OR real = 0 ORDER BY id",
                    "SELECT id FROM $ WHERE cost = -1.01 OR day = '1975-01-01' OR moment = to_timestamp(8000) ORDER BY id",
                    "SELECT count(*) FROM $ WHERE name >= 'é' AND name < '😀'",
                    "SELECT a.id, b.id FROM $ a JOIN $ b ON a.id + 20000 = b.id WHERE a.id = 5 AND b.id > 20000",
                    "SELECT id FROM $ WHERE id % 9000 = 1 ORDER BY id DESC LIMIT 2",
                    "SELECT id FROM $ ORDER BY id LIMIT 3 OFFSET 26990",
                    "SELECT id FROM $ ORDER BY name COLLATE nocase, id LIMIT 3 OFFSET 7990",
                    "SELECT -id AS id FROM $ ORDER BY id LIMIT 3",
                    "SELECT count(DISTINCT id) FROM (FROM $ LIMIT 5000)",
                    "SELECT 1 FROM $ WHERE id % 5000 = 1 LIMIT 5 OFFSET 1",
                    "SELECT 1 FROM $ LIMIT 5 OFFSET 26996"));
            for (String column : List.of("tied", "gaps", "real", "cost", "day", "moment", "name")) {
                for (String direction : List.of("ASC", "DESC", "DESC NULLS FIRST")) {
                    queries.add("SELECT id, note FROM $ ORDER BY %s %s, note, id LIMIT 4 OFFSET 1"
                            .formatted(column, direction));
                }
            }
            queries.addAll(List.of("SET default_collation = nocase", "SELECT id FROM $ ORDER BY name LIMIT 3"));
            for (String query : queries) {
                if (query.startsWith("SET")) {
                    client.run(query);
                } else {
                    assertThat(client.rows(query.replace("$", "t")))
                            .as(query)
                            .isEqualTo(client.rows(query.replace("$", "model")));
                }
            }
        }
    }

    @Test
    void someRowGroupsOfAnotherWritersFileLoseTheirDeletedRows() throws Exception {
        try (Client client = connect(folder);
                var catalog = new JdbcCatalog(properties -> new RoutingFileIO(keys()), null, true)) {
            client.run("""
                    CREATE TABLE t (id INT, name TEXT, score DOUBLE)
                      WITH ('format-version' = '2', 'write.parquet.row-group-size-bytes' = '1000')
                    """);
            catalog.initialize(
                    "default",
                    Map.of(
                            "uri",
                            "jdbc:sqlite:" + folder.resolve("lake/catalog.db"),
                            "warehouse",
                            bucket(),
                            "jdbc.schema-version",
                            "V1"));
            var table =
                    new ForeignTable(catalog.loadTable(TableIdentifier.of("main", "t")), FileFormat.PARQUET, List.of());
            DataFile file = table.append(IntStream.range(0, 30_000)
                    .mapToObj(id -> ForeignTable.row(
                            id, "%05d".formatted(id) + (id * 0x9E3779B97F4A7C15L), id == 9000 ? Double.NaN : id))
                    .toArray(List<?>[]::new));
            table.commit(table.positionDeletes(29_999, file));
            table.commit(table.equalityDeletes(
                    "id",
                    IntStream.range(29_000, 29_998).mapToObj(ForeignTable::row).toArray(List<?>[]::new)));

            assertThat(file.splitOffsets()).hasSizeGreaterThan(20);
            assertThat(client.rows("SELECT id FROM t ORDER BY id DESC LIMIT 2")).containsExactly("29998", "28999");
            assertThat(client.rows("SELECT id FROM t ORDER BY name DESC LIMIT 1 OFFSET 2"))
                    .containsExactly("28998");
            assertThat(client.rows("SELECT id FROM t ORDER BY score DESC LIMIT 2"))
                    .containsExactly("9000", "29998");
            assertThat(client.rows("SELECT id FROM t WHERE score > 28998.5 ORDER BY id"))
                    .containsExactly("9000", "28999", "29998");
            assertThat(client.rows("SELECT id FROM t WHERE id IN (5, 20000, 29500, 29999) ORDER BY id"))
                    .containsExactly("5", "20000");
        }
    }

    @Test
    void unsortedPagesFollowOneAnotherAcrossLayouts() throws Exception {
        try (Client client = connect(folder)) {
            client.run("""
                CREATE TABLE t WITH ('growler.upkeep' = 'off') AS SELECT range AS id FROM range(10);
                INSERT INTO t FROM range(10, 20);
                ALTER TABLE t ADD COLUMN x INT; INSERT INTO t (id) FROM range(20, 30); ALTER TABLE t DROP COLUMN x;
                INSERT INTO t FROM range(30, 40)
                """);
            var ids = new ArrayList<String>();
            for (String page :
                    List.of("LIMIT 7", "LIMIT 7 OFFSET 7", "LIMIT 7 OFFSET 14", "LIMIT 7 OFFSET 21", "OFFSET 28")) {
                ids.addAll(client.rows("FROM t " + page));
            }
            assertThat(ids).hasSize(40).doesNotHaveDuplicates();
        }
    }

    @Test
    void readsATableLargerThanTheDiskInPortions() throws Exception {
        try (var meter = new Meter(minio.port);
                Client roomy = connect(folder);
                Client tight = connect(folder, "s3.endpoint", meter.uri(), "cache.statement_size", "1MB")) {
            roomy.run("""
                    CREATE TABLE t WITH ('growler.upkeep' = 'off') PARTITIONED BY (part) AS
                      SELECT range // 10000 AS part, range AS id, range % 3 AS kind, md5(range::TEXT) AS name FROM range(120000);
                    CREATE TABLE kinds AS SELECT range AS kind, 'k' || range AS label FROM range(2);
                    CREATE VIEW labelled AS FROM t LEFT JOIN kinds USING (kind);
                    DELETE FROM t WHERE id % 25000 = 7
                    """);
            for (String query : List.of(
                    "SELECT count(*), max(name), avg(id), sum(id), count(DISTINCT kind) FROM t",
                    "SELECT label, min(name), count(*) FROM labelled GROUP BY ALL ORDER BY 2 LIMIT 2",
                    "SELECT id, name, name FROM t WHERE name LIKE '%abcd%' OR id % 25000 < 9",
                    "SELECT id, label FROM labelled WHERE name LIKE '%abcd%'",
                    "SELECT max(name) FROM t WHERE name LIKE '%no such%'",
                    "FROM t ORDER BY id DESC LIMIT 3",
                    "SELECT kind FROM t WHERE id % 50000 = 0")) {
                assertThat(tight.rows(query)).as(query).containsExactlyInAnyOrderElementsOf(roomy.rows(query));
            }
            tight.run("CREATE TABLE found AS FROM t WHERE name LIKE '%abc%'");
            assertThat(roomy.rows("FROM found ORDER BY id"))
                    .isNotEmpty()
                    .isEqualTo(roomy.rows("FROM t WHERE name LIKE '%abc%' ORDER BY id"));

            Map.of(
                            "FROM t", "it would keep every row",
                            "FROM t ORDER BY name", "it sorts rows",
                            "SELECT count(*) FROM t a JOIN t b USING (name)", "it joins two large tables",
                            "DELETE FROM t WHERE name LIKE '%abc%'", "Read fewer rows or columns")
                    .forEach((query, reason) -> {
                        meter.received.set(0);
                        assertThatThrownBy(() -> tight.run(query))
                                .hasMessageMatching("(?s).*Cannot download the 2\\S* ?M.*cache.statement_size.*")
                                .hasMessageContaining(reason);
                        assertThat(meter.received).as(query).hasValueLessThan(300_000);
                    });
        }
    }

    @Test
    void portionsCountTheGapsThatAreFetchedBetweenColumns() throws Exception {
        try (Client tight = connect(folder, "cache.statement_size", "600KB")) {
            tight.run("""
                CREATE TABLE t WITH ('write.parquet.row-group-size-bytes' = '100000') PARTITIONED BY (part) AS
                  SELECT range // 10000 AS part, range % 3 AS kind, md5(range::TEXT) AS name FROM range(60000)
                """);
            assertThat(tight.rows("SELECT sum(kind) FROM t")).containsExactly("60000");
        }
    }

    /** With no cache, each query has only what it has asked for. Streamed, it is not run again if that was too little. */
    @Test
    void everyKindOfQueryFindsItsColumns() throws SQLException {
        try (Client client = connect(folder, "cache.size", "0", "external_access", "false")) {
            client.run("""
                    CREATE TEMP TABLE model AS SELECT range AS id, range % 3 AS part, md5(range::VARCHAR) AS name, {a: hash(range)::DOUBLE, b: [range]} AS s, 'x' || range % 7 AS tag FROM range(60000);
                    CREATE TABLE t PARTITIONED BY (part) AS FROM model;
                    DELETE FROM t WHERE part = 0 AND id < 30; DELETE FROM model WHERE part = 0 AND id < 30;
                    CREATE VIEW v AS SELECT name, s FROM t
                    """);
            for (String query : List.of(
                    "SELECT count(*) FROM $",
                    "SELECT count(*) FROM $ WHERE tag = 'x1'",
                    "SELECT max(hash(x)) FROM $ x",
                    "SELECT max(COLUMNS('name|id')) FROM $",
                    "SELECT count(*) FROM (SELECT DISTINCT * EXCLUDE (id) FROM $)",
                    "SELECT max(a.s.a), min(b.name) FROM $ a JOIN $ b USING (id)",
                    "WITH c AS MATERIALIZED (FROM $) SELECT max(name), (SELECT min(tag) FROM c) FROM c",
                    "SELECT count(*) FROM (SELECT name FROM $ UNION ALL SELECT tag FROM $)",
                    "SELECT name FROM $ ORDER BY s.a LIMIT 2",
                    "SELECT count(*) FROM $ a WHERE EXISTS (FROM $ b WHERE b.name = a.name AND b.id < 50)",
                    "FROM (PIVOT (SELECT tag, part FROM $) ON part) ORDER BY ALL")) {
                assertThat(client.rows(query.replace("$", "t")))
                        .as(query)
                        .isEqualTo(client.rows(query.replace("$", "model")));
            }
            assertThat(client.value("SELECT max(s.b) FROM v")).isEqualTo("[59999]");
        }
        assertThat(folder.resolve("cache")).isEmptyDirectory();
    }

    @Test
    void fetchesNoObjectThatItHasLoaded() throws Exception {
        put("s3://lake/large.csv", "id\n" + "1234567\n".repeat(100_000));
        try (var meter = new Meter(minio.port);
                Client client = connect(folder, "s3.endpoint", meter.uri(), "cache.size", "0")) {
            client.run("COPY INTO t FROM 's3://lake/large.csv'");
            meter.received.set(0);
            assertThat(client.run("COPY INTO t FROM 's3://lake/large.csv'")).contains("Nothing is new");
            assertThat(meter.received).hasValueLessThan(30_000);
        }
    }

    @Test
    void theSameBytesUnderANewETagAreNoChange() throws Exception {
        String object = "s3://lake/again.csv";
        // An upload in parts gives another ETag than one in a single piece.
        String text = "id,n,note\n1,1," + "x".repeat(6 << 20) + "\n";
        String load = "COPY INTO t FROM '" + object + "' WITH (mode = 'upsert', primary_key = 'id')";
        put(object, text);
        try (Client client = connect(folder)) {
            client.run(load + "; UPDATE t SET n = 2");
            var inParts = new RoutingFileIO(Servers.with(
                    keys(), "s3.multipart.part-size-bytes", String.valueOf(5 << 20), "s3.multipart.threshold", "1"));
            try (OutputStream out = inParts.newOutputFile(object).createOrOverwrite()) {
                out.write(text.getBytes(StandardCharsets.UTF_8));
            }
            assertThat(files().startingWith(object).get(0).tag().orElseThrow())
                    .isNotEqualTo(client.value("SELECT fingerprint FROM loaded_files('t')"));
            assertThat(client.run(load)).contains("Nothing is new");
            assertThat(client.value("SELECT n FROM t")).isEqualTo("2");

            put(object, text.replace("1,1", "1,3"));
            client.run(load);
            assertThat(client.value("SELECT n FROM t")).isEqualTo("3");
        }
    }

    @Test
    void aFileThatAnotherTableOnceWroteHereIsNoOrphan() throws Exception {
        try (Client client = connect(folder, "warehouse", "s3://lake/shared")) {
            client.run("""
CREATE TABLE a AS SELECT 1 AS n;
CREATE TABLE b WITH ('write.data.path' = 's3://lake/shared/main/a/lent') AS SELECT 2 AS n;
ALTER TABLE b UNSET TBLPROPERTIES ('write.data.path')
""");
            put("s3://lake/shared/main/a/stray", "");
            assertThat(client.rows("CALL remove_orphan_files('a', now(), dry_run => true)"))
                    .containsExactly("s3://lake/shared/main/a/stray");
        }
        assertThatThrownBy(() -> {
                    try (Client lost = connect(folder, "warehouse", "s3://missing/x")) {
                        lost.connection().unwrap(GrowlerConnection.class).check(line -> {});
                    }
                })
                .hasMessageContaining("Check the bucket");
    }

    @Test
    void placesAdoptsAndPurgesTables() throws SQLException {
        String[] layout = {"warehouse", "s3://lake/placed", "table_location_layout", "all/{dataset_name}-{table_name}"};
        try (Client client = connect(folder, layout)) {
            client.run(
                    "CREATE TABLE t WITH ('write.data.path' = 's3://lake/placed/rows') AS SELECT 1 AS n; INSERT INTO t VALUES (2)");
            assertThat(client.value("SELECT sum(n) FROM iceberg_scan('s3://lake/placed/all/main-t')"))
                    .isEqualTo("3");
            assertThat(list("s3://lake/placed/rows/")).hasSize(2);
        }
        try (Client other = connect(
                folder,
                Servers.join(
                                List.of(layout),
                                "target",
                                folder.resolve("other").toString(),
                                "register_new_tables",
                                "true")
                        .toArray(String[]::new))) {
            other.run("COPY INTO t FROM (SELECT 3 AS n); ALTER TABLE t RENAME TO u");
            assertThat(other.value("SELECT sum(n) FROM u")).isEqualTo("6");
            assertThatThrownBy(() -> other.run("FROM t")).hasMessageContaining("does not exist");
            other.run("DROP TABLE u PURGE");
            assertThat(list("s3://lake/placed/")).isEmpty();
        }
    }

    @Test
    void saysWhatIsWrongAndCommitsNothing() throws Exception {
        HttpServer busy = HttpServer.create(new InetSocketAddress(Program.LOOPBACK, 0), 0);
        busy.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            VersionedGlue.answer(
                    exchange, 503, "<Error><Code>SlowDown</Code><Message>Reduce your request rate</Message></Error>");
        });
        busy.start();
        try {
            assertFails("s3.secret-access-key", "s3.secret-access-key", "hunter2");
            assertFails("must start with https://", "s3.endpoint", "127.0.0.1:1");
            assertFails("Check the bucket", "warehouse", "s3://missing/x");
            assertFails("Check s3.endpoint", "s3.endpoint", "http://127.0.0.1:" + Program.freePort());
            assertFails(
                    "throttling",
                    "s3.endpoint",
                    "http://127.0.0.1:" + busy.getAddress().getPort());
        } finally {
            busy.stop(0);
        }
    }

    private void assertFails(String advice, String key, String value) throws SQLException {
        try (Client client = connect(folder, key, value, "s3.retry.num-retries", "1")) {
            assertThatThrownBy(() -> client.run("CREATE TABLE t AS SELECT 1 AS n"))
                    .hasMessageContaining(advice)
                    .hasMessageNotContaining("hunter2");
            assertThatThrownBy(() ->
                            client.connection().unwrap(GrowlerConnection.class).check(line -> {}))
                    .hasMessageContaining(advice);
            assertThat(client.rows("SHOW TABLES")).isEmpty();
        }
    }
}
