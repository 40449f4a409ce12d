package dev.growler.tests.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Warehouse;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.PendingUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpiryTest {
    private static final String EXPIRE = "CALL expire_snapshots('t', older_than => now() + INTERVAL 1 DAY)";

    @TempDir
    Path folder;

    private Warehouse warehouse;
    private IcebergReader iceberg;
    private Snapshot first;
    private DataFile firstFile;

    @BeforeEach
    void fill() throws Exception {
        warehouse = new Warehouse(folder.resolve("lake"));
        warehouse.run("CREATE TABLE t AS SELECT 1 AS id");
        iceberg = new IcebergReader(folder.resolve("lake"));
        first = iceberg.table("t").currentSnapshot();
        try (CloseableIterable<FileScanTask> tasks =
                iceberg.table("t").newScan().planFiles()) {
            firstFile = tasks.iterator().next().file();
        }
        warehouse.run("INSERT OVERWRITE t VALUES (2)");
    }

    @AfterEach
    void close() throws SQLException {
        iceberg.close();
        warehouse.close();
    }

    @Test
    void itCommitsBesideAnAppender() throws Exception {
        warehouse.run("BEGIN;" + EXPIRE);
        try (var rival = new Warehouse(folder.resolve("lake"))) {
            rival.run("INSERT INTO t VALUES (3); INSERT INTO t VALUES (4)");
        }
        warehouse.run("COMMIT");
        assertThat(iceberg.history("t")).containsExactly("2", "2 3", "2 3 4");
        assertThat(pathOf(firstFile.location())).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"tag", "rollback", "cherry-pick", "re-add"})
    void itYieldsToARivalThatWentBack(String deed) throws Exception {
        warehouse.run("BEGIN;" + EXPIRE);
        Table table = iceberg.table("t");
        PendingUpdate<?> rival = switch (deed) {
            case "tag" -> table.manageSnapshots().createTag("kept", first.snapshotId());
            case "rollback" -> table.manageSnapshots().rollbackTo(first.snapshotId());
            case "cherry-pick" ->
                table.newAppend().set(SnapshotSummary.SOURCE_SNAPSHOT_ID_PROP, String.valueOf(first.snapshotId()));
            default -> table.newAppend().appendFile(firstFile);
        };
        rival.commit();
        assertThatThrownBy(() -> warehouse.run("COMMIT")).hasMessageContaining("by another writer");
        assertThat(iceberg.history("t")).startsWith("1", "2");
    }

    @Test
    void itSparesFilesThatCameBackOrLieOutsideAndKeptStatistics() throws Exception {
        Path outside = Files.copy(pathOf(firstFile.location()), folder.resolve("outside.parquet"));
        Table table = iceberg.table("t");
        table.newAppend()
                .appendFile(DataFiles.builder(table.spec())
                        .copy(firstFile)
                        .withPath(outside.toString())
                        .build())
                .commit();
        table.newDelete().deleteFile(outside.toString()).commit();
        table.newAppend().appendFile(firstFile).commit();
        Path expired = attachStatistics(table, first, "expired.stats");
        Path kept = attachStatistics(table, table.currentSnapshot(), "kept.stats");

        assertThat(warehouse.value(EXPIRE)).startsWith("0 0 0 ").endsWith(" 4 1");
        assertThat(iceberg.history("t")).containsExactly("1 2");
        assertThat(expired).doesNotExist();
        assertThat(kept).exists();
        assertThat(outside).exists();
    }

    private static Path attachStatistics(Table table, Snapshot snapshot, String name) throws IOException {
        Path file = Trees.plant(pathOf(table.location() + "/metadata/" + name));
        table.updateStatistics()
                .setStatistics(new GenericStatisticsFile(snapshot.snapshotId(), file.toString(), 5, 1, List.of()))
                .commit();
        return file;
    }

    private static Path pathOf(String location) {
        return Path.of(URI.create(location));
    }
}
