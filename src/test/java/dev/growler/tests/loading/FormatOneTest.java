package dev.growler.tests.loading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.storage.LocalFileIO;
import dev.growler.catalog.table.LooseTables;
import dev.growler.tests.Warehouse;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A warehouse that the release of format 1 wrote, as {@code formats/1/written.sql} tells. */
class FormatOneTest {
    @TempDir
    Path folder;

    private Warehouse warehouse;

    @BeforeEach
    void unpack() throws Exception {
        try (FileSystem zip = FileSystems.newFileSystem(Path.of("formats/1/project.zip"));
                Stream<Path> entries = Files.walk(zip.getPath("/"))) {
            for (Path entry : entries.skip(1).toList()) {
                Files.copy(entry, folder.resolve(entry.toString().substring(1)));
            }
        }
        warehouse = new Warehouse(folder.resolve("lake"));
        warehouse.run("CALL relocate()");
    }

    @AfterEach
    void disconnect() throws SQLException {
        warehouse.close();
    }

    @Test
    void itsRecordsOpenAsTheyAre() throws SQLException {
        assertThat(warehouse.rows("SELECT DISTINCT parse_filename(file) FROM loaded_files('t') ORDER BY 1"))
                .containsExactly("a.csv", "b.csv");
        assertThat(warehouse.value("SELECT list(id ORDER BY id) FROM raw.items"))
                .isEqualTo("[1, 2]");
        assertThatThrownBy(() -> warehouse.run("DROP TABLE raw._growler_sync")).hasMessageContaining("DROP SYNC raw");
    }

    @ParameterizedTest
    @ValueSource(strings = {"VACUUM t", "COPY INTO t FROM '@/a.csv'", "COMMENT ON TABLE t IS 'x'"})
    void afterAnyCommitEveryRefsRecordOutlastsItsFile(String statement) throws SQLException {
        run(statement);
        Disk.discard(folder.resolve("lake/main/t/_loads"));

        assertThat(load("'@/[ab].csv'")).startsWith("main.t 0 2 ");
        assertThat(load("'@/c.csv' WITH (load_id = 'first')")).startsWith("main.t 0 1 ");
        run("SET branch = 'side' RESUME");
        assertThat(load("'@/*.csv'")).startsWith("main.t 0 3 ");
        run("RESET branch; CALL set_current_snapshot('t', ref => 'one')");
        assertThat(load("'@/*.csv'")).startsWith("main.t 2 1 ");
        assertThat(warehouse.value("SELECT list(id ORDER BY id) FROM t")).isEqualTo("[1, 2, 3]");
    }

    @Test
    void positionsAreMigratedToo() throws SQLException {
        run("VACUUM raw._growler_sync; DELETE FROM raw._growler_sync WHERE position > 0");
        Disk.discard(folder.resolve("lake/raw/_growler_sync/_loads"));

        assertThatThrownBy(() -> run("DROP TABLE raw._growler_sync")).hasMessageContaining("DROP SYNC raw");
    }

    @Test
    void aRecordThatWasLostBeforeStopsOnlyLoadsWithoutForce() throws SQLException {
        Disk.discard(folder.resolve("lake/main/t/_loads"));
        run("UPDATE t SET id = -id");

        assertThatThrownBy(() -> load("'@/*.csv'"))
                .hasMessageContainingAll("Cannot tell what has been loaded", "force = true");
        assertThat(load("'@/*.csv' WITH (force = true)")).startsWith("main.t 3 0 ");
        assertThat(load("'@/*.csv'")).startsWith("main.t 0 3 ");
    }

    @Test
    void expiryDeletesTheFilesOfRecordsThatNothingNames() throws SQLException {
        run("ALTER TABLE t DROP TAG one; ALTER TABLE t DROP BRANCH side; COPY INTO t FROM '@/c.csv'");
        run("CALL expire_snapshots('t', now() + INTERVAL 1 DAY)");

        assertThat(folder.resolve("lake/main/t/_loads")).doesNotExist();
        assertThat(load("'@/*.csv'")).startsWith("main.t 0 3 ");
    }

    @Test
    void theListOfAdoptedFilesOutlastsItsFile() throws SQLException {
        Disk.discard(folder.resolve("lake/main/adopter/_adopted"));

        var io = new LocalFileIO();
        TableMetadata table = LooseTables.read(
                io, warehouse.value("SELECT arg_max(file, timestamp) FROM main.adopter.metadata_log_entries"));
        assertThat(AdoptedFiles.read(table, io)).singleElement().asString().endsWith("/in/adopted.parquet");
        run("DROP TABLE adopter PURGE");
    }

    private String load(String source) throws SQLException {
        return warehouse.value(placed("COPY INTO t FROM " + source));
    }

    private void run(String script) throws SQLException {
        warehouse.run(placed(script));
    }

    private String placed(String sql) {
        return sql.replace("@", folder.resolve("in").toString());
    }
}
