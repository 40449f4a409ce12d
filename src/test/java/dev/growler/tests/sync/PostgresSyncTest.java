package dev.growler.tests.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.storage.LocalFileIO;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.PackedProperty;
import dev.growler.catalog.table.LooseTables;
import dev.growler.tests.Certificates;
import dev.growler.tests.Program;
import dev.growler.tests.Waits;
import dev.growler.tests.catalogs.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("peers")
class PostgresSyncTest extends SqlSyncContract {
    @Override
    Program start() throws IOException {
        return Servers.postgresql();
    }

    @Override
    SqlSource newSource() throws SQLException {
        return new SqlSource(server, false);
    }

    @Test
    void aSyncWhoseRecordsAreLostGoesOnByForceAndLeavesNoSlot() throws Exception {
        fill("a");
        sync("mode = 'cdc'");
        loseRecords();
        source.delete("a", 2);

        assertThatThrownBy(() -> sync("mode = 'cdc'")).hasMessageContaining("force = true");
        sync("mode = 'cdc', force = true");
        assertMirrored("a");

        loseRecords();
        warehouse.run("DROP SYNC raw FROM '%s'".formatted(source.url()));
        assertThat(source.query("SELECT 1 FROM pg_replication_slots WHERE database = current_database()"))
                .isEmpty();
    }

    /** The first release stored the greatest value, under a stamp that knew nothing of enums. */
    @Test
    void aCursorOfTheFirstReleaseGoesOnAndFindsWhatItHadMissed() throws Exception {
        source.run(
                "CREATE TYPE mood AS ENUM ('sad'); CREATE TABLE t (id INT PRIMARY KEY, m mood); INSERT INTO t VALUES (1), (3)");
        String options = "mode = 'incremental', cursor = 'id'";
        sync(options);
        String stamped = source.query("""
                SELECT format('[%s/%s, public.t, %s, [0], INCREMENTAL, id, true, false, id, integer, INTEGER, m, mood, VARCHAR]', system_identifier, d.oid,
                    md5(concat_ws(' ', typrelid, t.xmin, (SELECT string_agg(attnum || ':' || a.xmin, ',' ORDER BY attnum) FROM pg_attribute a WHERE attrelid = typrelid AND attnum > 0))))
                FROM pg_control_system(), pg_database d, pg_type t WHERE datname = current_database() AND typname = 't'""").get(0);
        var history = new PackedProperty("load-history");
        changeProperties(properties -> {
            JsonNode json = history.read(properties).get(0);
            ((ArrayNode) json.at("/records/0/changes/0"))
                    .set(1, UUID.nameUUIDFromBytes(stamped.getBytes(UTF_8)) + " 3");
            history.write(json, properties);
        });
        source.run("DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (2)");

        assertThat(sync(options)).containsExactly("raw.t 1 0 0");
        assertThat(warehouse.rows("SELECT id FROM raw.t ORDER BY id")).containsExactly("1", "2", "3");
    }

    private void loseRecords() throws IOException {
        changeProperties(properties -> properties.keySet().removeIf(PackedProperty::isChunk));
    }

    private void changeProperties(Consumer<Map<String, String>> change) throws IOException {
        try (var catalog = new JdbcCatalog()) {
            catalog.setConf(new Configuration());
            catalog.initialize(
                    "default",
                    Map.of(
                            "uri",
                            "jdbc:sqlite:" + folder.resolve("warehouse/catalog.db"),
                            "warehouse",
                            folder.toString()));
            for (TableIdentifier id : catalog.listTables(Namespace.of("raw"))) {
                Table table = catalog.loadTable(id);
                UpdateProperties update = table.updateProperties();
                var changed = new HashMap<>(table.properties());
                change.accept(changed);
                table.properties().keySet().stream()
                        .filter(key -> !changed.containsKey(key))
                        .forEach(update::remove);
                changed.forEach(update::set);
                update.commit();
            }
        }
    }

    @Test
    void typesKeepTheirPrecisionAndZones() throws Exception {
        source.run("""
                CREATE TYPE mood AS ENUM ('a,b'); CREATE DOMAIN price AS numeric(9, 2);
                CREATE TABLE t (b bool, s smallint, l bigint, f real, d float8, wide numeric(38, 10), free numeric, p price, day date, at time, attz timetz,
                    ts timestamp, tz timestamptz, span interval, u uuid, bytes bytea, "te""xt" text, j jsonb, m mood, pt point, cash money, bits varbit,
                    texts text[], times timestamptz[], blobs bytea[], grid int[][]);
                ALTER TABLE t REPLICA IDENTITY FULL""");
        sync("mode = 'cdc'");
        source.run("""
                INSERT INTO t VALUES (true, -1, 9223372036854775807, 0.1, 'NaN', 1234567890123456789012345678.0123456789, 1e40 + 0.5, 1.5, '0044-03-15 BC', '23:59:59.999999', '12:00+05:45',
                    '1500-01-01 00:00:00.000001', '2026-03-29 02:30:00.123456+05:45', '1 month -2 days 0.5 seconds', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '\\x00ff', E'a,"b"\\r\\n\\\\é', '{"k": 0.10000000000000000001}', 'a,b', '(1,2)', 1.5, B'001',
                    ARRAY['NULL', NULL, '', E'{"a\\\\, b}'], ARRAY['2026-01-01 01:00+01'::timestamptz], ARRAY['\\x01'::bytea], '{{1},{2}}');
                INSERT INTO t ("te""xt", texts, bytes, d) VALUES ('', '{}', '', '-Infinity');
                INSERT INTO t DEFAULT VALUES""");
        sync("mode = 'cdc'");

        assertStreamedAsCopied("t");
        warehouse.run("SET TimeZone = 'UTC'");
        assertThat(warehouse.value(
                        "SELECT COLUMNS(lambda c: c NOT LIKE '\\_%' ESCAPE '\\')::VARCHAR FROM raw.t WHERE b"))
                .isEqualTo(
                        "true -1 9223372036854775807 0.1 nan 1234567890123456789012345678.0123456789 10000000000000000000000000000000000000000.5 1.50 0044-03-15 (BC) 23:59:59.999999 12:00:00+05:45"
                                + " 1500-01-01 00:00:00.000001 2026-03-28 20:45:00.123456+00 P1M-2DT0.5S a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 \\x00\\xFF a,\"b\"\r\n\\é {\"k\": 0.10000000000000000001} a,b (1,2) $1.50 001"
                                + " ['NULL', NULL, '', '{\"a\\\\, b}'] ['2026-01-01 00:00:00+00'] ['\\\\x01'] {{1},{2}}");
        assertThat(warehouse.value("SELECT \"te\"\"xt\" = '', len(texts), octet_length(bytes) FROM raw.t WHERE d < 0"))
                .isEqualTo("true 0 0");

        source.run("DELETE FROM t WHERE b");
        assertThat(sync("mode = 'cdc'")).containsExactly("raw.t 0 0 1");
        source.run("INSERT INTO t (day, tz) VALUES ('infinity', '-infinity')");
        assertThatThrownBy(() -> sync("mode = 'cdc'"))
                .hasMessageContainingAll("holds an infinity", "normalize = false");
        sync("mode = 'full', normalize = false");
        assertThat(warehouse.rows("SELECT data ->> 'day', data ->> 'tz' FROM raw.t"))
                .contains("infinity -infinity");
        source.run("INSERT INTO t (p) VALUES ('NaN')");
        assertThatThrownBy(() -> sync("mode = 'full', normalize = false"))
                .hasMessageContainingAll("its column p holds NaN", "text_columns = 't.p'");
        sync("mode = 'full', text_columns = 't.p, public.t.day, t.tz'");
        assertThat(warehouse.rows("SELECT p, day FROM raw.t")).contains("NaN null", "null infinity");
    }

    @Test
    void textDependsNeitherOnTheClientsZoneNorOnItsOptions() throws Exception {
        String insert = "INSERT INTO t VALUES (%d, '[2026-01-01 00:00+00,)', '1 day', 'ab')";
        String sync = statement("mode = 'cdc'")
                .replace("' WITH", "?options=-c%20bytea_output%3Descape%20-c%20lock_timeout%3D1min' WITH");
        source.run("CREATE TABLE t (id INT PRIMARY KEY, during tstzrange, span interval, bytes bytea)");
        TimeZone own = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kathmandu"));
        try {
            for (int id = 1; id <= 2; id++) {
                source.run(insert.formatted(id));
                warehouse.run(sync);
            }
        } finally {
            TimeZone.setDefault(own);
        }
        assertThat(warehouse.rows("SELECT _op_type, during, span, bytes::VARCHAR FROM raw.t ORDER BY id"))
                .containsExactly("r [\"2026-01-01 00:00:00+00\",) P1D ab", "c [\"2026-01-01 00:00:00+00\",) P1D ab");
    }

    @Test
    void valuesThatIcebergLacksFitInJson() throws Exception {
        source.run("""
                CREATE TABLE shifted AS SELECT '[-1:0]={1,2}'::int[] AS v;
                CREATE TABLE midnight AS SELECT time '24:00' AS v;
                CREATE TABLE midnights AS SELECT '{01:00,24:00}'::time[] AS v;
                CREATE TABLE days AS SELECT '{NULL,infinity}'::date[] AS v;
                CREATE TABLE instants AS SELECT '{-infinity}'::timestamptz[] AS v""");
        sync("mode = 'full', tables = 'shifted'");
        assertThat(warehouse.value("SELECT v::VARCHAR FROM raw.shifted")).isEqualTo("[1, 2]");
        for (String table : List.of("midnight", "midnights", "days", "instants")) {
            String options = "mode = 'full', tables = '%s'".formatted(table);
            assertThatThrownBy(() -> sync(options)).hasMessageContainingAll("no such value", "normalize = false");
            sync(options + ", normalize = false");
            assertThat(warehouse.value("SELECT data FROM raw." + table)).containsPattern("24:00:00|infinity");
        }
    }

    @Test
    void anArrayOfTwoDimensionsIsKeptAsText() throws Exception {
        source.run("CREATE TABLE t (id INT PRIMARY KEY, v int[]); INSERT INTO t VALUES (1, '{1}')");
        sync("mode = 'cdc'");
        source.run("INSERT INTO t VALUES (2, '{{1},{2}}')");
        assertThatThrownBy(() -> sync("mode = 'cdc'")).hasMessageContaining("text_columns = 't.v'");
        assertThatThrownBy(() -> sync("mode = 'cdc', text_columns = 't.w'")).hasMessageContaining("matches 't.w'");
        sync("mode = 'cdc', text_columns = 't.v'");
        source.run("INSERT INTO t VALUES (3, '[0:0][1:1]={{3}}')");
        sync("mode = 'cdc', text_columns = 't.v'");
        assertThat(warehouse.rows("SELECT v, _op_type FROM raw.t ORDER BY id"))
                .containsExactly("{1} r", "{{1},{2}} r", "[0:0][1:1]={{3}} c");
    }

    @Test
    void generatedColumnsAreStreamedOrRefused() throws Exception {
        fill("a");
        sync("mode = 'cdc'");
        // As the first release, or an older server, has left it.
        source.run("ALTER PUBLICATION %s SET (publish_generated_columns = none)"
                .formatted(warehouse.value("SELECT reader FROM raw._growler_sync")));
        source.run("""
                ALTER TABLE a ADD twice INT GENERATED ALWAYS AS (n * 2) STORED;
                CREATE TABLE keyed (n INT, id INT GENERATED ALWAYS AS (-n) STORED PRIMARY KEY);
                CREATE TABLE bag (n INT, id INT GENERATED ALWAYS AS (-n) STORED); ALTER TABLE bag REPLICA IDENTITY FULL;
                INSERT INTO keyed VALUES (1); INSERT INTO bag VALUES (1)""");
        sync("mode = 'cdc'");
        source.run("UPDATE a SET n = 10; UPDATE keyed SET n = 2; UPDATE bag SET n = 2");
        sync("mode = 'cdc'");
        for (String table : List.of("a", "keyed", "bag")) {
            assertStreamedAsCopied(table);
        }

        source.run("ALTER TABLE a ADD thrice INT GENERATED ALWAYS AS (n * 3) VIRTUAL");
        assertThatThrownBy(() -> sync("mode = 'cdc'")).hasMessageContainingAll("column thrice", "skip_generated");
        sync("mode = 'cdc', skip_generated = true");
        source.bump("a", 1, 1);
        assertThat(sync("mode = 'cdc', skip_generated = true")).containsExactly("raw.a 0 1 0");
        assertThat(warehouse.value("SELECT COLUMNS('ice') FROM raw.a WHERE id = 1"))
                .isEqualTo("22");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mode = 'cdc'", "mode = 'incremental', cursor = 'id'"})
    void aChangedTypeReachesTheRowsThatHoldIt(String mode) throws Exception {
        source.run("""
                CREATE TYPE mood AS ENUM ('sad'); CREATE DOMAIN moods AS mood[]; CREATE TYPE pair AS (n INT, m moods); CREATE TYPE span AS RANGE (subtype = mood);
                CREATE TABLE plain AS SELECT 1 AS id, 'sad'::mood AS v; CREATE TABLE nested AS SELECT 1 AS id, '(1,{sad})'::pair AS v;
                CREATE TABLE ranged AS SELECT 1 AS id, '{[sad,)}'::span_multirange AS v""");
        for (String table : List.of("plain", "nested", "ranged")) {
            source.run("ALTER TABLE %s ADD PRIMARY KEY (id); INSERT INTO %1$s VALUES (2)".formatted(table));
        }
        String values =
                "SELECT plain.v, nested.v, ranged.v FROM raw.plain JOIN raw.nested USING (id) JOIN raw.ranged USING (id) WHERE id = 1";
        sync(mode);
        source.run("ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'");
        sync(mode);
        assertThat(warehouse.value(values)).isEqualTo("blue (1,{blue}) {[blue,)}");
        source.run("ALTER TYPE pair DROP ATTRIBUTE n");
        sync(mode);
        assertThat(warehouse.value(values)).isEqualTo("blue ({blue}) {[blue,)}");
    }

    @Test
    void aChangedEnumKeepsDeletedRowsUnlessItIsInTheKey() throws Exception {
        source.run("""
                CREATE TYPE mood AS ENUM ('sad'); CREATE TABLE plain (id INT PRIMARY KEY, m mood); CREATE TABLE keyed (id INT, m mood PRIMARY KEY);
                INSERT INTO plain VALUES (1, 'sad'), (2, 'sad'); INSERT INTO keyed VALUES (1, 'sad')""");
        sync("mode = 'incremental', cursor = 'id'");
        source.run(
                "DELETE FROM plain WHERE id = 1; ALTER TYPE mood ADD VALUE 'glad'; ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'");
        sync("mode = 'incremental', cursor = 'id'");

        assertThat(warehouse.rows("SELECT id, m FROM raw.plain ORDER BY id")).containsExactly("1 sad", "2 blue");
        assertThat(warehouse.rows("SELECT id, m FROM raw.keyed")).containsExactly("1 blue");
    }

    /** Format 1 kept each record in a file, which another engine's orphan removal would take. */
    @Test
    void aMirrorWithoutChangesTakesItsPositionIntoItsMetadata() throws Exception {
        fill("a");
        sync("mode = 'incremental', cursor = 'id'");
        Path records = Files.createDirectories(folder.resolve("warehouse/raw/a/_loads"));
        String name = warehouse.value("SELECT summary['growler.load-record'] FROM raw.a.snapshots");
        Path metadata =
                LocalPaths.path(warehouse.value("SELECT arg_max(file, timestamp) FROM raw.a.metadata_log_entries"));
        TableMetadata table = LooseTables.read(new LocalFileIO(), metadata.toString());
        try (var out = new GZIPOutputStream(Files.newOutputStream(records.resolve(name + ".json.gz")))) {
            Map<String, String> positions = LoadRecords.read(table, table.currentSnapshot(), new LocalFileIO())
                    .positions();
            JsonUtil.mapper()
                    .writeValue(
                            out,
                            Map.of(
                                    "table-location",
                                    table.location(),
                                    "files",
                                    Map.of(),
                                    "load-ids",
                                    List.of(),
                                    "positions",
                                    positions));
        }
        Files.writeString(metadata, Files.readString(metadata).replace(name, name + ".json.gz"));
        loseRecords();

        sync("mode = 'incremental', cursor = 'id'");
        Disk.discard(records);
        assertThat(sync("mode = 'incremental', cursor = 'id'")).allMatch(line -> line.endsWith(" 0 0 0"));
        assertThat(warehouse.value("SELECT count(*) FROM raw.a.snapshots")).isEqualTo("1");
    }

    @Test
    void incrementalFindsEveryWrittenRowAndLeavesAnIdleTableAlone() throws Exception {
        fill("a", "idle");
        source.run("CREATE MATERIALIZED VIEW m AS SELECT id FROM a");
        String options = "mode = 'incremental', cursor = 'n', tables = 'a, idle, m'";
        sync(options);
        source.put("a", 1, 0, "back");
        source.run("VACUUM FREEZE a");
        assertThat(sync(options)).contains("raw.a 0 1 0");
        assertThat(warehouse.value("SELECT count(*) FROM raw.m")).isEqualTo("3");
        assertThat(warehouse.value("SELECT count(*) FROM raw.idle.snapshots")).isEqualTo("1");
    }

    @Test
    void aFollowerTakesUpANewTableOnceItIsMended() throws Exception {
        fill("a");
        try (RunningSync follower = follow("mode = 'cdc', batch_interval = '100 ms'")) {
            follower.awaitRounds(1);
            source.run(
                    "CREATE TABLE loose AS SELECT 1 AS n; CREATE TABLE odd (v int[] PRIMARY KEY); INSERT INTO odd VALUES ('{{1}}')");
            follower.await(() -> follower.heard.stream()
                            .filter(line -> line.startsWith("The new table"))
                            .count()
                    == 2);
            source.delete("a", 1);
            source.run("UPDATE loose SET n = 2; ALTER TABLE loose REPLICA IDENTITY FULL");
            follower.await(() -> warehouse.rows("SHOW TABLES FROM raw").contains("loose"));
            follower.awaitRounds(2);
        }
        assertMirrored("a");
        assertThat(warehouse.rows("SELECT n FROM raw.loose")).containsExactly("2");
    }

    /** On a server of its own, which takes no connection without TLS. */
    @Test
    void aSourceAndACatalogAreReachedByTlsAndCheckTheCertificate() throws Exception {
        Certificates certificates = Certificates.in(folder.resolve("certificates"));
        try (Program own = start();
                var secured = new SqlSource(own, false)) {
            secured.create("a");
            useTls(own, secured, certificates.loopback());
            String trusting = "?sslmode=verify-full&sslrootcert="
                    + certificates.authority().certificate();
            for (int id = 1; id <= 2; id++) {
                secured.put("a", id, id, "");
                warehouse.run(statement(secured.url() + trusting, "mode = 'cdc'"));
            }
            assertThat(warehouse.rows("SELECT _op_type FROM raw.a ORDER BY id")).containsExactly("r", "c");
            try (Connection catalog = openCatalog(secured.url() + trusting);
                    Statement statement = catalog.createStatement()) {
                statement.execute("CREATE SCHEMA s");
                statement.execute("CREATE TABLE s.t AS SELECT 1 AS n");
            }
            assertThat(secured.query("SELECT table_name FROM iceberg_tables")).containsExactly("t");

            String unrelated = "sslrootcert=" + certificates.unrelated().certificate();
            assertRefused(secured.url() + "?sslmode=disable", "no encryption");
            for (String mode : List.of("sslmode=verify-full&", "sslmode=require&", "ssl=true&", "")) {
                assertRefused(secured.url() + "?" + mode + unrelated, "PKIX path building failed");
            }
            useTls(own, secured, certificates.otherHost());
            assertRefused(secured.url() + trusting, "could not be verified");
        }
    }

    private static void useTls(Program server, SqlSource database, Certificates.Server identity) throws Exception {
        Path data = server.folder.resolve("data");
        Files.copy(identity.certificate(), data.resolve("server.crt"), StandardCopyOption.REPLACE_EXISTING);
        Files.setOwner(
                Files.copy(identity.key(), data.resolve("server.key"), StandardCopyOption.REPLACE_EXISTING),
                Files.getOwner(data));
        Files.writeString(data.resolve("pg_hba.conf"), "hostssl all all 127.0.0.1/32 scram-sha-256\n");
        database.run("ALTER SYSTEM SET ssl = on");
        database.restart();
    }

    private Connection openCatalog(String url) throws SQLException {
        var properties = new Properties();
        properties.put("warehouse", folder.resolve("tables").toString());
        properties.put("target", url);
        return DriverManager.getConnection("jdbc:growler:", properties);
    }

    private void assertRefused(String url, String reason) {
        assertThatThrownBy(() -> warehouse.run(statement(url, "mode = 'full'"))).hasMessageContaining(reason);
        assertThatThrownBy(() -> openCatalog(url).close()).hasMessageContaining(reason);
    }

    @Test
    void aCursorWaitsForAWriteWhoseStartTheUserCannotSee() throws Exception {
        fill("a");
        source.run("CREATE ROLE blind LOGIN PASSWORD 'blinds-secret'; GRANT SELECT ON a TO blind");
        String sync =
                statement(source.urlOf("blind:blinds-secret"), "mode = 'incremental', cursor = 'n', lookback = 0");
        try (AutoCloseable late = source.beginInsert("a", 4, 4)) {
            for (int id = 5; id <= 7; id++) {
                source.put("a", id, id, "");
                warehouse.run(sync);
            }
        }
        warehouse.run(sync);
        assertMirrored("a");
    }

    @Test
    void aPartitionedTableIsOneTable() throws Exception {
        source.run("""
                CREATE TABLE a (id INT PRIMARY KEY, n INT, note TEXT, twice INT GENERATED ALWAYS AS (n * 2) STORED) PARTITION BY RANGE (id);
                CREATE TABLE low PARTITION OF a FOR VALUES FROM (0) TO (10); CREATE TABLE high PARTITION OF a FOR VALUES FROM (10) TO (20);
                INSERT INTO a VALUES (1, 1, ''), (2, 2, ''), (11, 11, '')""");
        assertThat(sync("mode = 'cdc'")).containsExactly("raw.a 3 0 0");
        source.move("a", 1, 12);
        assertThat(sync("mode = 'cdc'")).containsExactly("raw.a 1 0 1");
        source.run("TRUNCATE low");
        sync("mode = 'cdc'");
        assertMirrored("a");
        source.run("""
                ALTER TABLE a DETACH PARTITION high; DELETE FROM high WHERE id = 11;
                ALTER TABLE a ATTACH PARTITION high FOR VALUES FROM (10) TO (20)""");
        sync("mode = 'cdc'");
        assertMirrored("a");
        source.run("DROP TABLE high");
        sync("mode = 'cdc'");
        assertMirrored("a");
    }

    @Test
    void aSchemaThatIsRenamedAndRenamedBackLosesNoChange() throws Exception {
        fill("a");
        sync("mode = 'cdc'");
        source.run("GRANT CREATE ON SCHEMA public TO PUBLIC");
        assertThat(sync("mode = 'cdc'")).isEmpty();
        source.run("ALTER SCHEMA public RENAME TO aside");
        source.delete("aside.a", 1);
        source.run("ALTER SCHEMA aside RENAME TO public");
        sync("mode = 'cdc'");
        assertMirrored("a");
    }

    @Test
    void oddNamesAreStreamedOrRefused() throws Exception {
        List<String> tables = Stream.of("spatial_ref_sys", "a\"b", "'c'", "`d`", "[e]", "f.g, h", "i\\", " j\n")
                .map(name -> '"' + name.replace("\"", "\"\"") + '"')
                .toList();
        for (String table : tables) {
            source.run("CREATE TABLE %s (\"\"\"id\"\"\" INT PRIMARY KEY, \"'n'\" INT); INSERT INTO %1$s VALUES (1, 1)"
                    .formatted(table));
        }
        sync("mode = 'cdc'");
        for (String table : tables) {
            source.run("UPDATE %s SET \"\"\"id\"\"\" = 2; INSERT INTO %1$s VALUES (3, 3)".formatted(table));
        }
        sync("mode = 'cdc'");
        for (String table : tables) {
            assertThat(warehouse.rows(
                            "SELECT \"\"\"id\"\"\", \"'n'\", _op_type <> 'r' FROM raw.%s ORDER BY 1".formatted(table)))
                    .as(table)
                    .containsExactly("2 1 true", "3 3 true");
        }

        source.create("\"\"\"k\"\"\"");
        assertThatThrownBy(() -> sync("mode = 'cdc'")).hasMessageContaining("the quotes in the name \"k\"");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void softDeletesOutlastAChangeOfTheKeysType(boolean normalize) throws Exception {
        fill("a");
        source.createKeyless("bag");
        source.run("""
                ALTER TABLE bag ADD tags text[] DEFAULT '{a,"b c",NULL}', ADD at timestamptz DEFAULT now(), ADD f real DEFAULT 0.1;
                INSERT INTO bag VALUES (1, 1), (2, NULL)""");
        String options = "mode = 'cdc', soft_delete = true, normalize = " + normalize;
        String state = "SELECT %s, _op_type FROM raw.%%s ORDER BY ALL".formatted(normalize ? "id" : "data ->> 'id'");
        sync(options);
        source.delete("a", 1);
        sync(options);
        source.delete("a", 2);
        source.run("ALTER TABLE a ALTER id TYPE text; ALTER TABLE bag ALTER id TYPE text, ADD more INT");
        sync(options);
        assertThat(warehouse.rows(state.formatted("a"))).containsExactly("1 d", "2 d", "3 r");
        assertThat(warehouse.rows(state.formatted("bag"))).containsExactly("1 r", "2 r");

        source.run("INSERT INTO a VALUES ('1'); UPDATE a SET n = 0 WHERE id = '3'");
        sync(options);
        assertThat(warehouse.rows(state.formatted("a"))).containsExactly("1 c", "2 d", "3 u");
    }

    @Test
    void theSlotMovesOnlyAfterACommitAndGoesWithTheSync() throws Exception {
        fill("a");
        sync("mode = 'cdc'");
        String slot =
                "SELECT confirmed_flush_lsn - '0/0' FROM pg_replication_slots WHERE database = current_database()";
        List<String> before = source.query(slot);
        assertThat(warehouse.rows("SELECT position FROM raw._growler_sync")).isEqualTo(before);
        warehouse.run("DELETE FROM raw.a WHERE id = 1");
        source.bump("a", 1, 1);
        assertThatThrownBy(() -> sync("mode = 'cdc'")).hasMessageContaining("lacks a row");
        assertThat(source.query(slot)).isEqualTo(before);

        // The server's sender outlives its client for a moment, and a slot in use cannot be dropped.
        Waits.until(() -> source.query(slot + " AND active").isEmpty());
        source.run(
                "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database()");
        assertThatThrownBy(() -> sync("mode = 'cdc'")).hasMessageContainingAll("has been dropped", "force = true");
        sync("mode = 'cdc', force = true");
        assertMirrored("a");
        for (Path file : warehouse.contents()) {
            assertThat(Files.isDirectory(file) ? "" : new String(Files.readAllBytes(file), UTF_8))
                    .doesNotContain(Servers.PASSWORD, "ss%2Fword");
        }

        assertThatThrownBy(() -> warehouse.run("DROP SCHEMA raw CASCADE")).hasMessageContaining("DROP SYNC");
        assertThatThrownBy(() -> warehouse.run("DROP SYNC raw")).hasMessageContaining("PGPASSWORD");
        warehouse.run("DROP SYNC raw WITH (password = '%s')".formatted(Servers.PASSWORD));
        assertThat(source.query(slot + " UNION ALL SELECT 1 FROM pg_publication"))
                .isEmpty();
        assertThat(warehouse.rows("SHOW TABLES FROM raw")).hasSize(1);
    }

    @Test
    void theSlotDoesNotPassTheCommitWhenAFollowerReopensItsStream() throws Exception {
        fill("a", "idle");
        try (RunningSync follower = follow("mode = 'cdc', batch_interval = '100 ms'")) {
            follower.awaitRounds(2);
            source.addColumn("a");
            follower.awaitRounds(10);
        }
        source.delete("idle", 1);
        assertThat(sync("mode = 'cdc'")).containsExactly("raw.idle 0 0 1");
    }

    /** The server's shutdown would wait for an open stream. */
    @Test
    @Tag("slow")
    void aRestingFollowerHasNoStreamOpen() throws Exception {
        fill("a");
        sync("mode = 'cdc'");
        String slot =
                "SELECT confirmed_flush_lsn - '0/0' FROM pg_replication_slots WHERE database = current_database() AND NOT active";
        try (RunningSync follower = follow("mode = 'cdc', batch_interval = '10 seconds'")) {
            follower.awaitRounds(1);
            List<String> committed = warehouse.rows("SELECT position FROM raw._growler_sync");
            follower.awaitRounds(1);
            follower.await(() -> source.query(slot).equals(committed));
            source.delete("a", 1);
            follower.awaitRounds(1);
        }
        assertMirrored("a");
    }

    /** On a server of its own, because one with logical slots does not start at a lower level. */
    @Test
    void saysHowToRaiseTheLogsLevel() throws Exception {
        try (Program own = start();
                var plain = new SqlSource(own, false)) {
            String sync = statement(plain.url(), "mode = 'cdc'");
            plain.create("a");
            plain.put("a", 1, 1, "");
            plain.run("ALTER SYSTEM SET wal_level = replica");
            plain.restart();
            String advice = "ALTER SYSTEM SET wal_level = logical";
            assertThatThrownBy(() -> warehouse.run(sync)).hasMessageContainingAll("not replica", advice, "restart");
            plain.run(advice);
            plain.restart();
            warehouse.run(sync);
            assertThat(warehouse.rows("SELECT id FROM raw.a")).containsExactly("1");
        }
    }

    @Test
    void saysWhatIsMissing() throws Exception {
        fill("a");
        source.run(
                "CREATE ROLE bob LOGIN PASSWORD 'bobs-secret'; CREATE TABLE loose (n INT); CREATE SCHEMA other; CREATE TABLE other.a (_op_type INT)");
        String bobs = statement(source.urlOf("bob:bobs-secret"), "mode = 'cdc', tables = 'public.a'");
        assertThatThrownBy(() -> sync("mode = 'full'")).hasMessageContaining("_op_type collides");
        source.run("ALTER TABLE other.a RENAME _op_type TO n");
        assertThatThrownBy(() -> sync("mode = 'full'")).hasMessageContaining("Both other.a and public.a");
        assertThatThrownBy(() -> sync("mode = 'full', tables = 'public.*, typo'"))
                .hasMessageContaining("no table matches 'typo'");
        assertThatThrownBy(() -> sync("mode = 'cdc', tables = 'public.*'"))
                .hasMessageContaining("ALTER TABLE loose REPLICA IDENTITY FULL");
        warehouse.run("CREATE TABLE raw.loose (n INT)");
        assertThatThrownBy(() -> sync("mode = 'full', tables = 'loose'")).hasMessageContaining("SYNC did not create");
        assertThatThrownBy(() -> warehouse.run(bobs.replace("bobs-secret", "hunter2")))
                .hasMessageContaining("password authentication failed")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> warehouse.run(bobs)).hasMessageContaining("ALTER ROLE bob REPLICATION");
        source.run("ALTER ROLE bob REPLICATION");
        String advice = catchThrowable(() -> warehouse.run(bobs)).getMessage();
        source.run(advice.substring(advice.indexOf("CREATE PUBLICATION")));
        assertThatThrownBy(() -> warehouse.run(bobs)).hasMessageContaining("permission denied for table a");
        source.run("GRANT SELECT ON a TO bob");
        warehouse.run(bobs);
        source.delete("a", 1);
        warehouse.run(bobs);
        assertMirrored("a");
    }
}
