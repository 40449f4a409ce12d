package dev.growler.tests.foreign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A scan of a table's folder passes over a metadata file that its writer never committed. */
class UncommittedMetadataTest {
    @TempDir
    Path folder;

    @Test
    void theWarehouseAroundTheFolderIsAsked() throws Exception {
        crashWhileInserting("");
        try (var reader = new Warehouse(folder.resolve("other"))) {
            assertThat(reader.rows(scan("lake/main/t"))).containsExactly("1");

            Files.createSymbolicLink(folder.resolve("link"), folder.resolve("lake/main/t"));
            assertThat(reader.rows(scan("link"))).containsExactly("1");

            Files.move(folder.resolve("lake"), folder.resolve("moved"));
            assertThat(reader.rows(scan("moved/main/t"))).containsExactly("1");
        }
    }

    @Test
    void theConnectionsCatalogIsAskedAboutAFolderElsewhere() throws Exception {
        crashWhileInserting("LOCATION '" + folder.resolve("outside") + "'");
        try (var lake = new Warehouse(folder.resolve("lake"))) {
            assertThat(lake.rows(scan("outside"))).containsExactly("1");

            // The next commit has the same version as the abandoned file.
            lake.run("INSERT INTO t VALUES (3)");
            assertThat(lake.rows(scan("outside"))).containsExactlyInAnyOrder("1", "3");
        }
    }

    @Test
    void aFolderThatItsWarehouseDoesNotListIsRefusedAndSoIsItsCopy() throws Exception {
        Files.writeString(folder.resolve("catalog.db"), "This file of another program is no catalog.");
        try (var lake = new Warehouse(folder.resolve("lake"))) {
            lake.run("CREATE TABLE t AS SELECT 1 AS id; DROP TABLE t");
            assertThatThrownBy(() -> lake.rows(scan("lake/main/t")))
                    .hasMessageContainingAll("which was committed", ".metadata.json");

            Files.move(folder.resolve("lake/main/t"), folder.resolve("lake/copy"));
            assertThatThrownBy(() -> lake.rows(scan("lake/copy"))).hasMessageContaining("which was committed");
        }
    }

    @Test
    void aFolderThatNoCatalogKnowsNeedsAHintOrTheNameOfAFile() throws Exception {
        crashWhileInserting("LOCATION '" + folder.resolve("outside") + "'");
        try (var reader = new Warehouse(folder.resolve("other"))) {
            assertThatThrownBy(() -> reader.rows(scan("outside")))
                    .hasMessageContainingAll("which was committed", "Name the file", ".metadata.json");
            Files.writeString(folder.resolve("outside/metadata/version-hint.text"), "0");
            assertThat(reader.rows(scan("outside"))).containsExactly("1");
        }
    }

    /** Leaves what a writer leaves that dies between storing its metadata file and updating the catalog. */
    private void crashWhileInserting(String clause) throws SQLException {
        try (var lake = new Warehouse(folder.resolve("lake"))) {
            lake.run("CREATE TABLE t " + clause + " AS SELECT 1 AS id; INSERT INTO t VALUES (2)");
        }
        try (Connection catalog = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("lake/catalog.db"));
                Statement statement = catalog.createStatement()) {
            statement.execute("UPDATE iceberg_tables SET metadata_location = previous_metadata_location");
        }
    }

    private String scan(String table) {
        return "SELECT id FROM iceberg_scan('" + folder.resolve(table) + "')";
    }
}
