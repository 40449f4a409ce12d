package dev.growler.tests.loading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.tests.Child;
import dev.growler.tests.Warehouse;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class ExactlyOnceTest {

    @TempDir
    Path folder;

    private Warehouse one;
    private Warehouse rival;

    @BeforeEach
    void connect() throws Exception {
        one = new Warehouse(folder.resolve("project/lake"));
        rival = new Warehouse(folder.resolve("project/lake"));
        one.run("CREATE TABLE t (id INT, n INT, PRIMARY KEY (id))");
        Files.createDirectory(folder.resolve("project/in"));
        Files.writeString(folder.resolve("project/in/a.csv"), "id,n\n1,1\n2,2\n");
        Files.writeString(folder.resolve("project/in/b.csv"), "id,n\n3,3\n");
    }

    @AfterEach
    void disconnect() throws SQLException {
        one.close();
        rival.close();
    }

    @Test
    void theResultTellsWhatWasCommitted() throws Exception {
        String first = one.value(load("*.csv"));
        String committed = one.value(
                "SELECT latest_snapshot_id, file FROM \"t$metadata_log_entries\" ORDER BY timestamp DESC LIMIT 1");
        assertThat(first).isEqualTo("main.t 2 0 3 0 0 0 " + committed);
        assertThat(one.value(load("*.csv"))).isEqualTo("main.t 0 2 0 0 0 0 " + committed);

        Files.writeString(folder.resolve("project/in/a.csv"), "id,n,gone\n1,10,\n2,,yes please\n4,4,\nx,5,\n");
        one.run("BEGIN");
        assertThat(one.value(load("*.csv") + " WITH (mode = 'upsert', hard_delete = 'gone', on_error = 'reject')"))
                .matches("main.t 1 1 1 1 1 1 \\d+ null");
    }

    @Test
    void executeUpdateTakesALoad() throws SQLException {
        try (Statement statement = one.connection().createStatement()) {
            statement.executeUpdate(load("*.csv"));
        }
        assertThat(ids()).isEqualTo("[1, 2, 3]");
    }

    @Test
    void anEditIsNoticedThoughSizeAndTimeStay() throws Exception {
        one.run(load("b.csv"));
        Path file = folder.resolve("project/in/b.csv");
        FileTime time = Files.getLastModifiedTime(file);
        Files.setLastModifiedTime(Files.writeString(file, "id,n\n4,3\n"), time);

        assertThatThrownBy(() -> one.run(load("b.csv"))).hasMessageContaining("has changed since it was loaded");
    }

    @Test
    void rivalLoadsConflictOnlyOverTheSameFile() throws Exception {
        one.run("BEGIN; " + load("a.csv"));
        rival.run(load("b.csv"));
        one.run("COMMIT");
        assertThat(one.value(load("*.csv"))).startsWith("main.t 0 2 ");

        one.run("TRUNCATE t; BEGIN; " + load("*.csv"));
        rival.run(load("b.csv"));
        assertThatThrownBy(() -> one.run("COMMIT")).hasMessageContaining("another writer");
        assertThat(ids()).isEqualTo("[3]");
    }

    @Test
    void aRivalsInsertCarriesTheRecordOn() throws SQLException {
        rival.run("BEGIN; INSERT INTO t VALUES (9, 9)");
        one.run(load("*.csv"));
        rival.run("COMMIT; " + load("*.csv"));
        assertThat(ids()).isEqualTo("[1, 2, 3, 9]");
    }

    @Test
    void processesThatLoadTheSameFilesLoadThemOnce() throws Exception {
        one.run("DROP TABLE t");
        List<Process> loaders = List.of(loader(), loader());
        for (Process loader : loaders) {
            assertThat(loader.inputReader(UTF_8).readLine()).isEqualTo("ready");
        }
        for (Process loader : loaders) {
            loader.getOutputStream().close();
        }
        for (Process loader : loaders) {
            assertThat(loader.inputReader(UTF_8).lines()).isEmpty();
            assertThat(loader.waitFor()).isZero();
        }
        assertThat(ids()).isEqualTo("[1, 2, 3]");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void theRecordOutlastsEverySnapshotOfOursThoughAnothersClockIsSlow(int version) throws Exception {
        one.run("DROP TABLE t; CREATE TABLE t (id INT, n INT) TBLPROPERTIES ('format-version' = '%d')"
                .formatted(version));
        one.run(load("a.csv") + ";" + load("b.csv"));
        commitAsAnother(Duration.ofSeconds(30));

        one.run(load("*.csv") + "; INSERT INTO t VALUES (9, 9); CALL expire_snapshots('t', now() + INTERVAL 1 DAY);"
                + load("*.csv"));
        assertThat(ids()).isEqualTo("[1, 2, 3, 9]");
    }

    @Test
    void aTableWithoutSequenceNumbersRefusesALoadIfOthersClocksDisagree() throws Exception {
        one.run("DROP TABLE t; CREATE TABLE t TBLPROPERTIES ('format-version' = '1') AS SELECT 9 AS id, 9 AS n");
        commitAsAnother(Duration.ZERO);
        one.run(load("*.csv"));
        commitAsAnother(Duration.ofSeconds(30));

        assertThatThrownBy(() -> one.run(load("*.csv"))).hasMessageContaining("Cannot tell what has been loaded");
        assertThat(ids()).isEqualTo("[1, 2, 3, 9]");
    }

    @Test
    void theRecordTakesRoomOnlyForWhatSnapshotsHave() throws Exception {
        String ids = "COPY INTO t FROM (SELECT count(*) + 1 AS id FROM t) WITH (load_id = '%s')";
        one.run(ids.formatted(one.value("SELECT string_agg(md5(i::TEXT), '') FROM range(3000) t(i)")));
        long first = Files.size(metadataFile());
        one.run(ids.formatted("second") + ";" + ids.formatted("third"));

        assertThat(first).isGreaterThan(60_000);
        assertThat(Files.size(metadataFile())).isLessThan(first + 5000);
        assertThat(one.rows("SHOW TBLPROPERTIES t")).noneMatch(row -> row.length() > 100);

        one.run("TRUNCATE t; CALL expire_snapshots('t', now() + INTERVAL 1 DAY)");
        assertThat(Files.size(metadataFile())).isLessThan(5000);
    }

    @Test
    void filesThatMoveWithTheWarehouseAreStillKnown() throws Exception {
        one.run(load("*.csv"));
        Path moved = Files.move(folder.resolve("project"), folder.resolve("moved"));

        try (var warehouse = new Warehouse(moved.resolve("lake"))) {
            assertThat(warehouse.value("CALL relocate(); COPY INTO t FROM '%s'".formatted(moved.resolve("in"))))
                    .startsWith("main.t 0 2 ");
        }
    }

    /** Says when it is ready, and runs its statement when its input ends. */
    public static void main(String[] arguments) throws Exception {
        try (var warehouse = new Warehouse(Path.of(arguments[0]))) {
            warehouse.run("BEGIN; %s; ROLLBACK".formatted(arguments[1]));
            System.out.println("ready");
            System.in.transferTo(OutputStream.nullOutputStream());
            warehouse.run(arguments[1]);
        }
    }

    /** Adds a snapshot as an engine would whose clock lags so far, and expires all others. */
    private void commitAsAnother(Duration lag) throws IOException {
        try (var catalog = new JdbcCatalog()) {
            catalog.setConf(new Configuration());
            catalog.initialize(
                    "default",
                    Map.of(
                            "uri",
                            "jdbc:sqlite:" + folder.resolve("project/lake/catalog.db"),
                            "warehouse",
                            folder.toString()));
            var table = (BaseTable) catalog.loadTable(TableIdentifier.of("main", "t"));
            Snapshot made = table.rewriteManifests().clusterBy(file -> 0).apply();
            ObjectNode json = JsonUtil.parse(SnapshotParser.toJson(made), ObjectNode.class::cast);
            json.put("timestamp-ms", made.timestampMillis() - lag.toMillis());
            TableMetadata before = table.operations().current();
            table.operations()
                    .commit(
                            before,
                            TableMetadata.buildFrom(before)
                                    .setBranchSnapshot(SnapshotParser.fromJson(json.toString()), "main")
                                    .removeSnapshots(before.snapshots())
                                    .build());
            assertThat(table.snapshots()).hasSize(1);
        }
    }

    private Process loader() throws IOException {
        return Child.start(
                ExactlyOnceTest.class, folder.resolve("scratch"), folder.resolve("project/lake"), load("*.csv"));
    }

    private String load(String files) {
        return "COPY INTO t FROM '%s/%s'".formatted(folder.resolve("project/in"), files);
    }

    private String ids() throws SQLException {
        return one.value("SELECT list(id ORDER BY id) FROM t");
    }

    private Path metadataFile() throws SQLException {
        return LocalPaths.path(one.value("SELECT file FROM \"t$metadata_log_entries\" ORDER BY file DESC LIMIT 1"));
    }
}
