package dev.growler.tests.catalogs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.store.Atomicity;
import dev.growler.catalog.store.CatalogTraits;
import dev.growler.jdbc.GrowlerConnection;
import dev.growler.tests.Program;
import dev.growler.tests.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.rest.requests.PlanTableScanRequest;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The contract, SYNC and --check on the test catalog, as it imitates each hosted service in turn. */
@Tag("peers")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HostedCatalogsTest {
    private Program postgresql;
    private Program minio;

    @BeforeAll
    void startServers() throws IOException {
        postgresql = Servers.postgresql();
        minio = Servers.minio();
    }

    @AfterAll
    void stopServers() {
        postgresql.close();
        minio.close();
    }

    abstract class Hosted extends CatalogContract {
        private final Imitation imitation;
        private final String[] settings;
        RestServer server;
        Path folder;

        Hosted(Atomicity atomicity, Imitation imitation, String... settings) {
            super(atomicity, true);
            this.imitation = imitation;
            this.settings = settings;
        }

        @Override
        @Tag("slow")
        @Test
        void writersLoseAndDoubleNothing() throws Exception {
            super.writersLoseAndDoubleNothing();
        }

        @Override
        @Tag("slow")
        @ParameterizedTest
        @CsvSource({"2, merge-on-read", "2, copy-on-write", "3, merge-on-read"})
        void changesRows(int version, String mode) throws SQLException {
            super.changesRows(version, mode);
        }

        @Override
        Map<String, String> start(Path folder) throws Exception {
            this.folder = folder;
            server = own(new RestServer(folder, storage()));
            server.imitation = imitation;
            return Servers.with(Map.of("target", server.uri(), "credential", RestServer.CREDENTIAL), settings);
        }

        Map<String, String> storage() {
            return Map.of("warehouse", "file://" + folder);
        }

        final String check() throws SQLException {
            var lines = new ArrayList<String>();
            client.connection().unwrap(GrowlerConnection.class).check(lines::add);
            return String.join("\n", lines);
        }

        @Test
        void passesItsCheck() throws SQLException {
            client.run("CREATE TABLE t AS SELECT 1 AS n");
            assertThat(check()).contains("Writing: works");
            assertThat(client.rows("SELECT * FROM information_schema.tables WHERE table_name LIKE '%growler_check'"))
                    .isEmpty();
        }

        @Test
        void mirrorsADatabase() throws SQLException {
            String schema = client.value("SELECT current_schema()");
            String url = "postgresql://ann:%s@%s/lake".formatted(Servers.PASSWORD, postgresql.address());
            String sync = "SYNC SCHEMA %s FROM '%s' WITH (mode = 'cdc')".formatted(schema, url);
            try (Connection connection = DriverManager.getConnection(
                            "jdbc:postgresql://" + postgresql.address() + "/lake", "ann", Servers.PASSWORD);
                    java.sql.Statement source = connection.createStatement()) {
                source.execute(
                        "DROP TABLE IF EXISTS a, b; CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE b (id INT PRIMARY KEY); INSERT INTO a VALUES (1), (2)");
                client.run(sync);
                source.execute("DELETE FROM a WHERE id = 1; INSERT INTO b VALUES (3)");
                client.run(sync);
                assertThat(client.value("SELECT a.id, b.id FROM a, b")).isEqualTo("2 3");
                client.run("DROP SYNC %s FROM '%s'".formatted(schema, url));
                assertThat(Warehouse.rows(connection, "SELECT slot_name FROM pg_replication_slots"))
                        .isEmpty();
                assertThat(client.rows("SHOW TABLES")).containsExactly("a", "b");
            }
        }
    }

    @Nested
    class S3Tables extends Hosted {
        S3Tables() {
            super(Atomicity.ONE_TABLE, new Imitation.S3Tables(), "rest.signing-name", "s3tables");
            dropsOnlyWithPurge = true;
        }

        @Test
        void ofTwoCreatorsTheFirstToCommitHasTheName() throws SQLException {
            try (Client other = connect()) {
                client.run("BEGIN; CREATE TABLE t COMMENT 'lost' AS SELECT 1 AS a");
                other.run("CREATE TABLE t AS SELECT 'two' AS b");
                assertThatThrownBy(() -> client.run("COMMIT")).hasMessageContaining("was taken");
                assertThat(client.value("SELECT b FROM t")).isEqualTo("two");
                assertThat(client.value("SHOW CREATE TABLE t")).doesNotContain("lost", "placeholder");

                client.run("BEGIN; CREATE TABLE u AS SELECT 1 AS a");
                other.run("BEGIN; CREATE TABLE u AS SELECT 2 AS a");
                client.run("ROLLBACK");
                other.run("COMMIT");
                assertThat(client.value("FROM u")).isEqualTo("2");
            }
        }

        @Test
        void aCreationThatWasCutOffCanBeRunAgain() throws SQLException {
            server.catalog
                    .buildTable(
                            TableIdentifier.of(client.value("SELECT current_schema()"), "t"),
                            new Schema(Types.NestedField.required(1, "old", Types.DateType.get())))
                    .withProperty(CatalogTraits.PLACEHOLDER, "dead")
                    .create();
            assertThatThrownBy(() -> client.run("FROM t")).hasMessageContaining("can be run again");
            client.run("CREATE TABLE t PARTITIONED BY (n) AS SELECT 1 AS n");
            assertThat(client.value("FROM t")).isEqualTo("1");
        }
    }

    @Nested
    class Glue extends Hosted {
        Glue() {
            super(Atomicity.ONE_TABLE, new Imitation.Glue(), "rest.signing-name", "glue");
        }

        @Override
        String schemaClauses(String name) {
            server.catalog.listNamespaces().stream()
                    .findAny()
                    .ifPresentOrElse(any -> {}, () -> server.catalog.createNamespace(Namespace.of("main")));
            return " LOCATION '%s'".formatted(folder.resolve("glue-" + name));
        }

        @Test
        void aTableLiesInItsSchemasLocation() throws SQLException {
            client.run("CREATE TABLE t AS SELECT 1 AS n");
            assertThat(client.value("SELECT file_path FROM t.files")).contains("/glue-schema", "/t/data/");
        }
    }

    @Nested
    class Gravitino extends Hosted {
        Gravitino() {
            super(Atomicity.TABLE_CHANGES, new Imitation() {
                @Override
                public void loaded(LoadTableResponse.Builder answer) {
                    answer.addConfig("io-impl", "org.apache.iceberg.hadoop.HadoopFileIO");
                }
            });
        }

        @Test
        void vacuumAndPurgeDeleteFiles() throws SQLException {
            client.run("CREATE TABLE t AS SELECT 1 AS n");
            Path first = LocalPaths.path(client.value("SELECT file_path FROM t.files"));
            client.run("INSERT OVERWRITE t VALUES (2); CALL expire_snapshots('t', now()); VACUUM t");
            assertThat(first).doesNotExist();

            Path second = LocalPaths.path(client.value("SELECT file_path FROM t.files"));
            client.run("DROP TABLE t PURGE");
            assertThat(second).doesNotExist();
        }
    }

    @Nested
    class Unity extends Hosted {
        Unity() {
            super(Atomicity.TABLE_CHANGES, Imitation.NONE);
        }

        @Override
        Map<String, String> start(Path folder) throws Exception {
            return Servers.with(super.start(folder), "target", server.uri() + "/api/2.1/unity-catalog/iceberg-rest");
        }

        @Test
        void aNewTableGetsNoPositionDeletes() throws SQLException {
            client.run(
                    "CREATE TABLE t AS FROM range(9); DELETE FROM t WHERE range = 1; UPDATE t SET range = 0 WHERE range = 2");
            client.run("COPY INTO t FROM (SELECT 3::BIGINT AS range) WITH (mode = 'upsert', primary_key = 'range')");
            assertThat(client.value("SELECT count(*) FROM t.all_delete_files")).isEqualTo("0");
            assertThat(check()).contains("copy-on-write");
        }
    }

    @Nested
    class Lakekeeper extends Hosted {
        Lakekeeper() {
            super(Atomicity.TABLE_CHANGES, new Imitation() {
                @Override
                public Map<String, String> defaults() {
                    return Map.of("s3.delete-enabled", "false");
                }

                @Override
                public void loaded(LoadTableResponse.Builder answer) {
                    answer.addConfig("s3.endpoint", "http://" + minio.address())
                            .addConfig("s3.region", "us-east-1")
                            .addCredential(ImmutableCredential.builder()
                                    .prefix("s3://lake/")
                                    .config(Servers.with(
                                            Servers.temporaryKeys(minio),
                                            "s3.session-token-expires-at-ms",
                                            String.valueOf(System.currentTimeMillis() + 3_000_000),
                                            "client.refresh-credentials-endpoint",
                                            "v1/credentials"))
                                    .build());
                }
            });
        }

        @Override
        Map<String, String> storage() {
            return Servers.with(Servers.keys(minio), "warehouse", "s3://lake/tables");
        }

        @Test
        void vacuumCountsOnlyWhatItDeletes() throws SQLException {
            client.run("CREATE TABLE t AS SELECT 1 AS n");
            String old = "FROM '%s'".formatted(client.value("SELECT file_path FROM t.files"));
            client.run("INSERT OVERWRITE t VALUES (2)");
            assertThat(client.value("CALL expire_snapshots('t', now())")).isEqualTo("0 0 0 0 0 0");
            assertThat(check()).contains("VACUUM keeps the files");
            try (Client owner = Client.of(Servers.with(
                    Servers.keys(minio), "target", folder.resolve("other").toString()))) {
                assertThat(owner.value(old)).isEqualTo("1");
            }
        }
    }

    @Nested
    class Restricted extends Hosted {
        private volatile String forbidden = "";

        Restricted() {
            super(Atomicity.TABLE_CHANGES, Imitation.NONE);
        }

        @Override
        Map<String, String> start(Path folder) throws Exception {
            Map<String, String> settings = super.start(folder);
            try (Client owner = Client.of(settings)) {
                owner.run(
                        "CREATE SCHEMA a; CREATE SCHEMA closed; CREATE TABLE a.secret (n INT); CREATE TABLE a.hive (n INT); CREATE TABLE closed.open AS SELECT 7 AS n");
            }
            server.imitation = new Imitation() {
                @Override
                public HTTPRequest received(HTTPRequest request) {
                    if (request.path().endsWith("/tables/hive")) {
                        throw new NoSuchTableException("Input table is not an iceberg table");
                    } else if (request.method() != HTTPRequest.HTTPMethod.POST
                            && request.path().matches(".*(closed/(tables|views)|/tables/secret)" + forbidden)) {
                        throw new ForbiddenException("Not for this user");
                    }
                    return request;
                }
            };
            return settings;
        }

        @Test
        void theCheckNamesWhatItMayNotSee() throws SQLException {
            assertThat(check()).contains("Passed over: a.secret", "Passed over: a.hive", "may not list closed");
        }

        @Test
        void aPermittedTableNeedsNoListing() throws SQLException {
            assertThat(client.value("FROM closed.open")).isEqualTo("7");
            assertThatThrownBy(() -> client.run("FROM a.secret")).hasMessageContaining("does not allow");
            assertThatThrownBy(() -> client.run("SHOW TABLES IN closed")).hasMessageContaining("does not allow");
            forbidden = "|.*/(namespaces|tables|views|closed)";
            try (Client blind = Client.of(properties)) {
                blind.run(
                        "INSERT INTO Closed.Open VALUES (8); CREATE TABLE closed.new AS FROM closed.open; VACUUM closed.open");
                assertThat(blind.value("WITH x AS (FROM closed.new) SELECT sum(n) FROM x"))
                        .isEqualTo("15");
                assertThatThrownBy(() -> blind.run("FROM closed.absent")).hasMessageContaining("does not show it");
            } finally {
                forbidden = "";
            }
        }
    }

    @Nested
    class ServerPlanning extends Hosted {
        ServerPlanning() {
            super(Atomicity.TABLE_CHANGES, new Imitation() {
                @Override
                public void loaded(LoadTableResponse.Builder answer) {
                    answer.addConfig("scan-planning-mode", "server");
                }

                @Override
                public HTTPRequest received(HTTPRequest request) {
                    return request.path().contains("/filtered/") && request.body() instanceof PlanTableScanRequest plan
                            ? ImmutableHTTPRequest.builder()
                                    .from(request)
                                    .body(PlanTableScanRequest.builder()
                                            .withSnapshotId(plan.snapshotId())
                                            .withFilter(Expressions.equal("region", "eu"))
                                            .build())
                                    .build()
                            : request;
                }
            });
        }

        @Test
        void whatTheCatalogHidesStaysHidden() throws SQLException {
            client.run(
                    "CREATE TABLE filtered PARTITIONED BY (region) AS FROM (VALUES ('eu', 1), ('us', 2)) v(region, n); INSERT INTO filtered VALUES ('eu', 3)");
            assertThat(client.value("SELECT list(n ORDER BY n), (SELECT count(*) FROM filtered) FROM filtered"))
                    .isEqualTo("[1, 3] 2");
            for (String sql : List.of(
                    "DELETE FROM filtered WHERE n = 2",
                    "OPTIMIZE filtered",
                    "FROM filtered.files",
                    "FROM table_changes('filtered')")) {
                assertThatThrownBy(() -> client.run(sql), sql)
                        .hasMessageContaining("can only be queried and appended to");
            }
        }
    }
}
