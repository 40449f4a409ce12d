package dev.growler.tests.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.catalog.loads.LoadNote;
import dev.growler.catalog.loads.LoadRecord;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.storage.Addons;
import dev.growler.catalog.storage.LocalFileIO;
import dev.growler.jdbc.GrowlerConnection;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.tests.Certificates;
import dev.growler.tests.Program;
import dev.growler.tests.Waits;
import dev.growler.tests.Warehouse;
import dev.growler.tests.catalogs.Servers;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What happens to MySQL's binary log as a whole, on a server that the tests may reset and reconfigure. */
@Tag("peers")
class MysqlLogTest {
    private static Program server;
    private static Certificates certificates;

    private SqlSource source;
    private Warehouse warehouse;
    private Path folder;

    @BeforeAll
    static void startServer() throws Exception {
        server = Servers.mysql("--log-replica-updates=OFF", "--sync-binlog=0");
        certificates = Certificates.in(server.folder.resolve("certificates"));
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @BeforeEach
    void connect(@TempDir Path temporary) throws Exception {
        folder = temporary.resolve("warehouse");
        warehouse = new Warehouse(folder);
        source = new SqlSource(server, true);
        source.create("a");
        source.createKeyless("b");
        source.run("INSERT INTO a VALUES (1, 1, ''), (2, 2, ''); INSERT INTO b SELECT * FROM a");
    }

    @AfterEach
    void disconnect() throws SQLException {
        source.close();
        warehouse.close();
    }

    @Test
    void aReplicaThatDoesNotLogItsChangesIsRefused() throws Exception {
        sync();
        source.run("CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d"
                .formatted(Program.HOST, server.port));
        try {
            assertThatThrownBy(this::sync).hasMessageContainingAll("it is a replica", "log_replica_updates = ON");
        } finally {
            source.run("RESET REPLICA ALL");
        }
    }

    @Test
    void aLogThatWasResetIsNoticedThoughItHasRegrown() throws Exception {
        source.run("RESET BINARY LOGS AND GTIDS");
        sync();
        resetAfterAChange();
        assertThatThrownBy(this::sync).hasMessageContainingAll("its log has been reset", "force = true");
        assertThat(warehouse.rows("SELECT n FROM raw.a ORDER BY id")).containsExactly("1", "2");

        warehouse.run(statement("", ", force = true"));
        assertMirrored();
        var following =
                new FutureTask<>(() -> warehouse.rows(statement("", ", follow = true, batch_interval = '1 second'")));
        var heard = new CopyOnWriteArrayList<String>();
        warehouse.connection().unwrap(GrowlerConnection.class).listen(heard::add);
        new Thread(following).start();
        Waits.until(() -> following.isDone() || heard.toString().contains("caught up"));
        source.run("RESET BINARY LOGS AND GTIDS");
        assertThatThrownBy(() -> following.get(1, TimeUnit.MINUTES)).hasMessageContaining("has been reset");
    }

    @Test
    void positionsOfTheFirstReleaseGoOn() throws Exception {
        source.run("RESET BINARY LOGS AND GTIDS");
        sync();
        source.run(prepare("early", "INSERT INTO b VALUES (7, 7, '')") + ";"
                + prepare("undone", "UPDATE a SET n = 8 WHERE id = 2"));
        sync();
        // It applied the rows of an XA transaction when that was prepared.
        warehouse.run(
                "INSERT INTO raw.b SELECT * REPLACE (7 AS id, 7 AS n) FROM raw.b LIMIT 1; UPDATE raw.a SET n = 8 WHERE id = 2");
        removeFingerprint();

        source.bump("a", 1, 1);
        assertThat(sync()).containsExactly("raw.a 0 1 0");
        source.run("XA COMMIT 'early'; XA ROLLBACK 'undone'");
        sync();
        assertMirrored();
        resetAfterAChange();
        assertThatThrownBy(this::sync).hasMessageContaining("its log has been reset");
    }

    @Test
    void anXaTransactionIsAppliedWhenItIsCommitted() throws Exception {
        sync();
        source.run(prepare("old", "INSERT INTO b VALUES (7, 7, '')")
                + "; FLUSH BINARY LOGS; SET binlog_transaction_compression = ON;"
                + prepare("x", "UPDATE a SET n = n + 1 WHERE id = 1; UPDATE a SET n = n + 1 WHERE id = 1") + ";"
                + prepare("undone", "DELETE FROM a WHERE id = 2"));
        assertThat(sync()).isEmpty();
        assertMirrored();

        source.run("XA ROLLBACK 'undone'; XA COMMIT 'x'; XA COMMIT 'old'");
        assertThat(sync()).containsExactly("raw.a 0 1 0", "raw.b 1 0 0");
        assertMirrored();

        source.run(
                prepare("x", "INSERT INTO a VALUES (3, 3, '')") + "; SET binlog_transaction_compression = OFF;"
                        + prepare("undone", "INSERT INTO a VALUES (4, 4, '')")
                        + "; XA START 'one'; INSERT INTO a VALUES (5, 5, ''); XA END 'one'; XA COMMIT 'one' ONE PHASE; XA COMMIT 'x'; XA ROLLBACK 'undone'");
        assertThat(sync()).containsExactly("raw.a 2 0 0");
        assertMirrored();
    }

    @Test
    @Tag("slow")
    void anXaTransactionThatIsTooLargeOrTooOldIsCopied() throws Exception {
        source.run("ALTER TABLE a MODIFY note LONGTEXT");
        sync();
        source.run(prepare("large", "INSERT INTO a VALUES (3, 3, repeat('x', 9e6)), (4, 4, repeat('x', 9e6))"));
        assertThat(sync()).isEmpty();
        source.run("XA COMMIT 'large'");
        assertThat(sync()).singleElement().asString().startsWith("raw.a");
        assertMirrored();

        source.run(prepare("old", "DELETE FROM a WHERE id > 2") + "; FLUSH BINARY LOGS; FLUSH BINARY LOGS");
        sync();
        source.run("XA COMMIT 'old'");
        sync();
        assertMirrored();
    }

    @Test
    void aCopyWaitsForAPreparedXaTransaction() throws Exception {
        source.run(prepare("x", "INSERT INTO b VALUES (7, 7, '')"));
        var copying = new FutureTask<>(this::sync);
        new Thread(copying).start();
        Waits.until(() ->
                copying.isDone() || source.query("SHOW PROCESSLIST").toString().contains("LOCK TABLES"));
        source.run("XA COMMIT 'x'");
        copying.get();
        sync();
        assertMirrored();
    }

    /** Logging only some of b's columns has b copied, after which a's stream starts anew from its stored position. */
    @Test
    @Tag("slow")
    void aFileOfMoreThanFourGibibytesIsReadToItsEnd() throws Exception {
        source.run(
                "CREATE TABLE lake.filler (bytes LONGBLOB) ENGINE BLACKHOLE; ALTER TABLE b ADD PRIMARY KEY (id); FLUSH BINARY LOGS");
        String statement = statement("?sslMode=DISABLED", ", batch_rows = 1");
        warehouse.run(statement);
        source.run(
                "BEGIN; UPDATE a SET n = 5; SET binlog_row_image = MINIMAL; UPDATE b SET n = 5; SET binlog_row_image = FULL; SET @filler = repeat('x', 4 << 20);"
                        + "INSERT INTO lake.filler VALUES (@filler);".repeat(1024)
                        + "INSERT INTO a VALUES (3, 3, ''); COMMIT");
        source.bump("a", 1, 3);
        assertThat(source.query("SHOW BINARY LOGS"))
                .anyMatch(file -> Long.parseLong(file.split(" ", -1)[1]) > 1L << 32);
        warehouse.run(statement);
        assertMirrored();
        source.run("RESET BINARY LOGS AND GTIDS");
    }

    @Test
    void aSourceIsVerifiedAndShownTheClientsCertificate() throws Exception {
        serve(certificates.loopback());
        source.run("CREATE USER carol REQUIRE X509; GRANT ALL ON *.* TO carol");
        String client = "&clientCertificateKeyStoreUrl=%s&clientCertificateKeyStorePassword=%s"
                .formatted(certificates.loopback().keyStore().toUri(), Certificates.PASSWORD);
        String verified = statement("?ssl-mode=VERIFY_IDENTITY&" + trusting(certificates.authority()) + client, "")
                .replace("root@", "carol@");
        warehouse.run(verified);
        source.bump("a", 1, 2);
        warehouse.run(verified);
        assertMirrored();

        assertThatThrownBy(() -> warehouse.run(statement("?" + trusting(certificates.unrelated()), "")))
                .hasMessageContaining("Path does not chain");
        assertThatThrownBy(() -> warehouse.run(statement("?ssl_ca=authority.crt", "")))
                .hasMessageContaining("no parameter ssl_ca");
        serve(certificates.otherHost());
        assertThatThrownBy(() -> warehouse.run(verified)).hasMessageContaining("identity verification failed");
    }

    @Test
    void aCatalogIsVerified() throws Exception {
        serve(certificates.loopback());
        source.run("CREATE USER dora REQUIRE SSL; GRANT ALL ON *.* TO dora");
        String verified = "ssl-mode=VERIFY_IDENTITY&serverSslCert="
                + certificates.authority().certificate();
        assertThat(inCatalog(verified, "CREATE TABLE t AS SELECT 1 AS n")).containsExactly("1");
        assertThatThrownBy(() ->
                        inCatalog("serverSslCert=" + certificates.unrelated().certificate(), "FROM t"))
                .hasMessageContaining("certif");
        assertThatThrownBy(() -> inCatalog("ssl_ca=authority.crt", "FROM t"))
                .hasMessageContaining("no parameter ssl_ca");
        serve(certificates.otherHost());
        assertThatThrownBy(() -> inCatalog(verified, "FROM t")).hasMessageContaining("hostname");
        assertThat(inCatalog(verified.replace("VERIFY_IDENTITY", "VERIFY_CA"), "FROM t"))
                .containsExactly("1");
        assertThat(inCatalog("", "FROM t")).as("TLS by default").containsExactly("1");

        source.run(
                "ALTER USER dora REQUIRE NONE; SET GLOBAL tls_version = ''; ALTER INSTANCE RELOAD TLS NO ROLLBACK ON ERROR");
        try {
            assertThat(inCatalog("", "FROM t")).as("a server without TLS").containsExactly("1");
            assertThatThrownBy(() -> inCatalog("sslMode=REQUIRED", "FROM t")).hasMessageContaining("ssl not enabled");
        } finally {
            source.run("SET GLOBAL tls_version = DEFAULT; ALTER INSTANCE RELOAD TLS");
        }
    }

    /** Every other test of a stream has Debezium's jars first too, but none of its classes loaded. */
    @ParameterizedTest
    @CsvSource({
        "MYSQL, mysql.MySqlStreamingChangeEventSourceMetrics",
        "POSTGRESQL, postgresql.connection.ReplicationMessageColumnValueResolver",
        "MONGODB, mongodb.JsonSerialization"
    })
    void debeziumsOwnClassIsRefusedIfItIsLoadedAlready(DatabaseAddress.Kind kind, String replaced) throws Exception {
        var addon =
                (URLClassLoader) Addons.create("databases", "dev.growler.addons.databases.open.Databases", Object.class)
                        .getClass()
                        .getClassLoader();
        try (var loader = new URLClassLoader(addon.getURLs(), addon.getParent())) {
            loader.loadClass("io.debezium.connector." + replaced);
            Method install = loader.loadClass("dev.growler.addons.databases.StandIns")
                    .getDeclaredMethod("install", DatabaseAddress.Kind.class);
            install.setAccessible(true);
            assertThatThrownBy(() -> install.invoke(null, kind))
                    .cause()
                    .hasMessageContainingAll(replaced, "GROWLER_ADDONS");
        }
    }

    private static String prepare(String xid, String statements) {
        return "XA START '%s'; %s; XA END '%1$s'; XA PREPARE '%1$s'".formatted(xid, statements);
    }

    private static String trusting(Certificates.Authority authority) {
        return "trustCertificateKeyStoreUrl=%s&trustCertificateKeyStorePassword=%s"
                .formatted(authority.trustStore().toUri(), Certificates.PASSWORD);
    }

    private void serve(Certificates.Server certificate) throws SQLException {
        source.run("SET GLOBAL ssl_ca = '%s', GLOBAL ssl_cert = '%s', GLOBAL ssl_key = '%s'; ALTER INSTANCE RELOAD TLS"
                .formatted(certificates.authority().certificate(), certificate.certificate(), certificate.key()));
    }

    private List<String> inCatalog(String parameters, String sql) throws SQLException {
        var properties = new Properties();
        properties.putAll(Map.of(
                "target",
                source.urlOf("dora") + "?" + parameters,
                "warehouse",
                folder.resolveSibling("tables").toString()));
        try (Connection connection = DriverManager.getConnection("jdbc:growler:", properties);
                java.sql.Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return Warehouse.rows(connection, "FROM t");
        }
    }

    /** Loses a change, and lets the new log grow beyond the old one's end. */
    private void resetAfterAChange() throws SQLException {
        source.bump("a", 1, 1);
        source.run("RESET BINARY LOGS AND GTIDS;" + "UPDATE a SET n = n + 1 WHERE id = 2;".repeat(50));
    }

    /** Leaves the sync's record as the first release wrote it. */
    private void removeFingerprint() throws IOException {
        try (var catalog = new JdbcCatalog(properties -> new LocalFileIO(), null, true)) {
            catalog.initialize(
                    "default",
                    Map.of(
                            "uri",
                            "jdbc:sqlite:" + folder.resolve("catalog.db"),
                            "warehouse",
                            folder.toString(),
                            "jdbc.schema-version",
                            "V1"));
            var ledger = (BaseTable) catalog.loadTable(TableIdentifier.of("raw", "_growler_sync"));
            LoadRecord record = LoadRecords.read(ledger.operations().current(), ledger.currentSnapshot(), ledger.io());
            var state =
                    (ObjectNode) JsonUtil.mapper().readTree(record.positions().get("sync"));
            assertThat(state.remove("fingerprint")).isNotNull();
            var note = new LoadNote(record, new LoadRecord(Map.of(), Set.of(), Map.of("sync", state.toString())), true);
            String name = LoadRecords.next(ledger.operations(), "main", note).orElseThrow();
            ledger.newAppend()
                    .set(LoadRecords.KEY, name)
                    .set(LoadRecords.RUN, "earlier")
                    .commit();
        }
    }

    private String statement(String parameters, String options) {
        return "SYNC SCHEMA raw FROM '%s%s' WITH (mode = 'cdc'%s)".formatted(source.url(), parameters, options);
    }

    /** Each table that has changed, with the numbers of its new, updated and deleted rows. */
    private List<String> sync() throws SQLException {
        return warehouse.rows(statement("", "")).stream()
                .map(row -> row.replaceFirst("^(.+) 0 0 (\\d+ \\d+ \\d+) 0 .*", "$1 $2"))
                .toList();
    }

    private void assertMirrored() throws SQLException {
        for (String table : List.of("a", "b")) {
            assertThat(warehouse.rows("SELECT id, n, length(note) FROM raw.%s ORDER BY ALL".formatted(table)))
                    .isEqualTo(source.rows(table));
        }
    }
}
