package dev.growler.tests.catalogs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import dev.growler.catalog.store.Atomicity;
import dev.growler.tests.Certificates;
import dev.growler.tests.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.rest.responses.LoadTableResponseParser;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class RestCatalogTest extends CatalogContract {
    @Test
    void undropsAndErases() throws SQLException {
        client.run(
                "CREATE TABLE t AS FROM range(3) r(id); DELETE FROM t WHERE id = 0; DROP TABLE t; UNDROP TABLE t AS u; ERASE FROM u WHERE id = 1");
        assertThat(
                        client.value(
                                "SELECT id, (SELECT count(*) FROM \"u$snapshots\"), (SELECT count(*) FROM \"u$all_files\") FROM u"))
                .isEqualTo("2 1 1");
    }

    private RestServer server;

    RestCatalogTest() {
        super(Atomicity.TABLE_CHANGES, true);
    }

    @Override
    Map<String, String> start(Path folder) throws Exception {
        server = own(new RestServer(folder, Map.of("warehouse", "file://" + folder)));
        return Map.of("target", server.uri(), "user", "client", "password", "client-secret", "rest-page-size", "1");
    }

    static Stream<Arguments> survivable() {
        Map<String, RestServer.Fault> faults = Map.of(
                "409", (apply, request, response) -> RestServer.answer(response, 409, "CommitFailedException"),
                "503 once applied",
                        (apply, request, response) -> {
                            apply.run();
                            RestServer.answer(response, 503, "ServiceUnavailableException");
                        },
                "503 once applied, and the client's repeat gets 409",
                        (apply, request, response) -> {
                            apply.run();
                            response.setHeader("Retry-After", "0");
                            RestServer.answer(response, 503, "ServiceUnavailableException");
                        },
                "dropped once applied",
                        (apply, request, response) -> {
                            apply.run();
                            RestServer.hangUp(request);
                        });
        return new TreeMap<>(faults).entrySet().stream().map(fault -> Arguments.of(fault.getKey(), fault.getValue()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("survivable")
    void aFaultAtTheCommitStoresRowsOnce(String name, RestServer.Fault fault) throws SQLException {
        client.run("CREATE TABLE b AS SELECT 0 AS n");
        for (String change : List.of(
                "CREATE TABLE a AS SELECT 1 AS n",
                "INSERT INTO a VALUES (2)",
                "BEGIN; INSERT INTO a VALUES (3); UPDATE b SET n = n + 1; COMMIT")) {
            server.faults.add(fault);
            client.run(change);
            assertThat(server.faults).isEmpty();
        }
        assertThat(client.value("SELECT list(n ORDER BY n), (FROM b) FROM a")).isEqualTo("[1, 2, 3] 1");
        client.run("CHECK TABLE a; CHECK TABLE b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ADD CHECK (n < 5)", "ADD UNIQUE (n)", "ADD PRIMARY KEY (n)"})
    void aRuleThatComesJustBeforeAnAppendsCommitHoldsForIt(String rule) throws SQLException {
        client.run("CREATE TABLE main.ruled (n INT NOT NULL)");
        server.beforeCommits.add(() -> {
            try (Client rival = Client.of(Map.of("target", server.uri(), "credential", RestServer.CREDENTIAL))) {
                rival.run("ALTER TABLE main.ruled " + rule);
            } catch (SQLException e) {
                throw new AssertionError(e);
            }
        });
        assertThatThrownBy(() -> client.run("INSERT INTO main.ruled VALUES (7), (7)"))
                .isInstanceOf(SQLIntegrityConstraintViolationException.class);
        assertThat(client.rows("FROM main.ruled")).isEmpty();
        client.run("INSERT INTO main.ruled VALUES (1); DROP TABLE main.ruled");
    }

    @Test
    void aCommitThatMayStillArriveKeepsItsFilesAndIsNotRepeated(@TempDir Path folder) throws SQLException {
        client.run("CREATE TABLE t (n INT) LOCATION '" + folder + "'");
        server.faults.add((apply, request, response) -> RestServer.hangUp(request));
        assertThatThrownBy(() -> client.run("INSERT INTO t VALUES (1)"))
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("40003"));
        assertThat(client.rows("FROM t")).isEmpty();
        assertThat(folder.resolve("data")).isNotEmptyDirectory();
        client.run("DROP TABLE t");
    }

    @Test
    void deletedKeysArePinnedInACommitOfTheirOwnThatMayBeRefused() throws SQLException {
        String load =
                "COPY INTO main.pinned FROM (SELECT %d AS id, %d AS lsn, %b AS gone) WITH (mode = 'upsert', primary_key = 'id', dedup_sort = 'lsn DESC', hard_delete = 'gone')";
        client.run(load.formatted(1, 5, true));
        Table table = server.catalog.loadTable(TableIdentifier.of("main", "pinned"));
        assertThat(table.statisticsFiles()).hasSize(1);

        server.faults.add((apply, request, response) -> {
            apply.run();
            RestServer.hangUp(request);
        });
        server.faults.add((apply, request, response) -> RestServer.answer(response, 400, "BadRequestException"));
        client.run(load.formatted(2, 5, true));
        table.refresh();
        assertThat(table.statisticsFiles()).hasSize(1);

        client.run(load.formatted(2, 4, false) + ";" + load.formatted(3, 4, false));
        table.refresh();
        assertThat(table.statisticsFiles()).hasSize(2);
        assertThat(client.rows("SELECT id FROM main.pinned")).containsExactly("3");
        client.run("DROP TABLE main.pinned");
    }

    @Test
    void aRefusedCommitLeavesNoFile(@TempDir Path folder) throws SQLException {
        client.run("CREATE TABLE t (n INT) LOCATION '" + folder + "'");
        server.faults.add((apply, request, response) -> RestServer.answer(response, 403, "ForbiddenException"));
        assertThatThrownBy(() -> client.run("INSERT INTO t VALUES (1)")).hasMessageContaining("does not allow");
        assertThat(folder.resolve("data")).doesNotExist();
        client.run("DROP TABLE t");
    }

    @Test
    void aRefusedPurgeDeletesNothing() throws SQLException {
        client.run("CREATE TABLE t AS SELECT 1 AS n");
        server.faults.add((apply, request, response) -> RestServer.answer(response, 403, "ForbiddenException"));
        assertThatThrownBy(() -> client.run("DROP TABLE t PURGE")).hasMessageContaining("does not allow");
        client.run("CHECK TABLE t");
        assertThat(client.value("FROM t")).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aTagThatIsMadeAsAnExpiryCommitsKeepsItsRows(int version) throws SQLException {
        client.run(
                "CREATE TABLE main.tagged%d WITH (format_version = %d) AS SELECT 1 AS n".formatted(version, version));
        String name = "tagged" + version;
        Table table = server.catalog.loadTable(TableIdentifier.of("main", name));
        long first = table.currentSnapshot().snapshotId();
        client.run("INSERT OVERWRITE main.%s VALUES (2); INSERT OVERWRITE main.%s VALUES (3)".formatted(name, name));
        server.faults.add((apply, request, response) -> {
            table.refresh();
            table.manageSnapshots().createTag("late", first).commit();
            apply.run();
            response.getWriter()
                    .print(LoadTableResponseParser.toJson(LoadTableResponse.builder()
                            .withTableMetadata(
                                    ((HasTableOperations) table).operations().refresh())
                            .build()));
        });
        client.run("CALL expire_snapshots('main.%s', older_than => now() + INTERVAL 1 DAY)".formatted(name));
        client.run("INSERT INTO main.%s VALUES (4); CHECK TABLE main.%s".formatted(name, name));
        assertThat(client.rows("FROM main.%s VERSION AS OF 'late'".formatted(name)))
                .containsExactly("1");
        assertThat(client.rows("FROM main.%s ORDER BY n".formatted(name))).containsExactly("3", "4");
        assertThat(client.rows("FROM main.\"%s$snapshots\"".formatted(name))).hasSize(3);
    }

    @Test
    void aQuerySeesAllOfACommitThatComesBetweenItsTables() throws SQLException {
        String counts = "SELECT (SELECT count(*) FROM a), (SELECT count(*) FROM b)";
        client.run("CREATE TABLE a AS SELECT 1 AS n; CREATE TABLE b AS SELECT 1 AS n");
        String schema = client.value("SELECT current_schema()");
        Runnable rival = () -> Stream.of("a", "b").forEach(name -> {
            Table table = server.catalog.loadTable(TableIdentifier.of(schema, name));
            table.manageSnapshots()
                    .rollbackTo(table.currentSnapshot().parentId())
                    .commit();
        });
        client.run(
                "INSERT INTO a VALUES (2); INSERT INTO b VALUES (2); INSERT INTO a VALUES (3); INSERT INTO b VALUES (3)");
        server.beforeLoads.addAll(List.of(() -> {}, rival));
        assertThat(client.value(counts)).isEqualTo("2 2");

        client.run("BEGIN");
        server.beforeLoads.addAll(List.of(() -> {}, rival));
        assertThatThrownBy(() -> client.value(counts)).hasMessageContaining("was changed");
        assertThat(client.value(counts)).isEqualTo("1 1");
        client.run("COMMIT");
    }

    @Test
    void anAdoptionAndADeletionInOneFolderGiveWayToEachOther(@TempDir Path folder) throws Exception {
        Path claims = folder.resolve("t/_claims");
        String adopt = "CALL add_files('u', '%s')".formatted(folder.resolve("t/data"));
        client.run(
                "CREATE TABLE t LOCATION '%s' AS SELECT 1 AS n; CREATE TABLE u (n INT)".formatted(folder.resolve("t")));
        var seen = new ArrayList<Path>();
        RestServer.Fault dieWithClaim = (apply, request, response) -> {
            try (Stream<Path> files = Files.list(claims)) {
                files.forEach(seen::add);
            }
            RestServer.answer(response, 403, "ForbiddenException");
        };
        for (List<String> rivals :
                List.of(List.of(adopt, "DROP TABLE t PURGE"), List.of("DROP TABLE t PURGE", adopt))) {
            seen.clear();
            server.faults.add(dieWithClaim);
            assertThatThrownBy(() -> client.run(rivals.get(0))).hasMessageContaining("does not allow");
            assertThat(claims).doesNotExist();
            // This is the folder as it was while the first of the two was committing.
            Files.createDirectory(claims);
            Files.createFile(seen.get(0));
            client.run("BEGIN;" + rivals.get(1));
            assertThatThrownBy(() -> client.run("COMMIT"))
                    .hasMessageContainingAll("Another writer is", seen.get(0).toString());
            Files.delete(seen.get(0));
        }
        // A table that is being purged is no longer in the catalog.
        client.run("DROP TABLE t");
        Files.createFile(seen.get(0));
        client.run("BEGIN;" + adopt);
        assertThatThrownBy(() -> client.run("COMMIT")).hasMessageContaining("Another writer is deleting");
        Files.setLastModifiedTime(seen.get(0), FileTime.fromMillis(0));
        client.run(adopt);
        assertThat(client.rows("FROM u")).containsExactly("1");
        client.run("DROP TABLE u");
    }

    @Test
    void workGoesOnWhenATokenExpires() throws Exception {
        server.tokenSeconds = 2;
        try (Client brief = Client.of(Servers.with(properties, "scope", "brief"))) {
            brief.run("CREATE TABLE main.lasting (n INT); BEGIN; INSERT INTO main.lasting VALUES (1)");
            int issued = server.tokensIssued.get();
            Thread.sleep(3000);
            brief.run("INSERT INTO main.lasting VALUES (2); COMMIT");
            assertThat(server.tokensIssued).hasValueGreaterThan(issued);
            assertThat(brief.rows("FROM main.lasting")).hasSize(2);
        } finally {
            server.tokenSeconds = 3600;
        }
    }

    @Test
    void nestsSchemas() throws SQLException {
        client.run("CREATE SCHEMA outer1.inner1.deepest; CREATE TABLE outer1.inner1.deepest.t AS SELECT 1 AS n");
        assertThat(client.value("FROM Outer1.inner1.deepest.T")).isEqualTo("1");
    }

    @Test
    void tlsNeedsATrustedCertificateForTheHost(@TempDir Path folder) throws Exception {
        Certificates certificates = Certificates.in(folder);
        String authority = certificates.authority().certificate().toString();
        Map<String, String> secure = Servers.with(properties, "target", server.secureUri(certificates.loopback()));
        try (Client trusting = Client.of(Servers.with(secure, "ssl.cabundle", authority))) {
            trusting.run("CREATE TABLE main.secure AS SELECT 1 AS n");
            assertThat(trusting.value("FROM main.secure")).isEqualTo("1");
        }
        for (Map<String, String> refused : List.of(
                secure,
                Servers.with(
                        secure,
                        "ssl.cabundle",
                        certificates.unrelated().certificate().toString()),
                Servers.with(
                        secure, "ssl.cabundle", authority, "target", server.secureUri(certificates.otherHost())))) {
            assertThatThrownBy(() -> Client.of(refused)).hasMessageContaining("Cannot set up TLS");
        }
    }

    @Test
    void aNewTableKeepsItsNameUntilItIsCommitted() throws SQLException {
        client.run("BEGIN; CREATE TABLE a AS SELECT 1 AS n");
        assertThatThrownBy(() -> client.run("ALTER TABLE a RENAME TO b")).hasMessageContaining("COMMIT first");
    }

    @Test
    void saysWhatIsWrongWithItsSettings() {
        assertThatThrownBy(() -> Client.of(Servers.with(properties, "password", "hunter2")))
                .hasMessageContaining("credential")
                .hasMessageNotContaining("hunter2")
                .satisfies(e -> assertThat(e.getCause()).hasNoCause());
        assertThatThrownBy(() -> Client.of(Map.of("target", server.uri(), "token", "stale")))
                .hasMessageContaining("Check the catalog's credential");
        assertThatThrownBy(() -> Client.of(Map.of("target", "http://127.0.0.1:" + Program.freePort())))
                .hasMessageContaining("Cannot reach the catalog");
    }

    @Test
    void hiddenHistoryDoublesNoRow() throws SQLException {
        server.hidesHistory = true;
        try (Client other = connect()) {
            String load = "COPY INTO main.loaded FROM (SELECT 1 AS n) WITH (load_id = 'once')";
            client.run(load);
            server.catalog
                    .loadTable(TableIdentifier.of("main", "loaded"))
                    .newAppend()
                    .commit();
            client.run(load);
            assertThat(client.rows("FROM main.loaded")).hasSize(1);

            String merge = "MERGE INTO t USING (SELECT 9 AS n) s ON t.n = s.n WHEN NOT MATCHED THEN INSERT *";
            client.run("CREATE TABLE t (n INT); BEGIN; " + merge);
            other.run(merge + "; INSERT INTO t VALUES (7)");
            assertThatThrownBy(() -> client.run("COMMIT")).hasMessageContaining("another writer");
        } finally {
            server.hidesHistory = false;
        }
    }

    @Test
    void noCauseRepeatsASecret() throws SQLException {
        client.run("CREATE TABLE t (n INT)");
        server.faults.add((apply, request, response) -> RestServer.answer(response, 403, "Refused\\nclient-secret"));
        assertThatThrownBy(() -> client.run("INSERT INTO t VALUES (1)"))
                .hasMessageContaining("Nothing was committed")
                .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain("client-secret"));
    }
}
