package dev.growler.tests.engine;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.storage.LocalPaths;
import dev.growler.tests.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damage that leaves a file well-formed, or that shows only in mid-scan. */
class SilentDamageTest {
    @TempDir
    Path folder;

    private Warehouse warehouse;

    @BeforeEach
    void fill() throws SQLException {
        warehouse = new Warehouse(folder);
        warehouse.run("CREATE TABLE t AS FROM range(100) r(id); CREATE TABLE other AS FROM range(7) r(id)");
    }

    @AfterEach
    void close() throws SQLException {
        warehouse.close();
    }

    @Test
    void aDamagedPageIsTracedToItsFile() throws Exception {
        Path file = path("SELECT file_path FROM \"t$files\"");
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, 4, 26, (byte) 0xFF);
        Files.write(file, bytes);

        assertThatThrownBy(() -> warehouse.rows("SELECT sum(id) FROM t, other o(n)"))
                .hasMessageContainingAll("table main.t", file.toString());
    }

    @Test
    void anotherFileInItsPlaceIsRefused() throws Exception {
        Path file = path("SELECT file_path FROM \"t$files\"");
        Files.copy(path("SELECT file_path FROM \"other$files\""), file, StandardCopyOption.REPLACE_EXISTING);

        assertThatThrownBy(() -> warehouse.rows("FROM t"))
                .hasMessageContainingAll(file.toString(), "it has 7 rows, and should have 100");
    }

    @Test
    void anAppendDoesNotCarryOnAManifestListThatIsCutOff() throws Exception {
        Path list = path("SELECT manifest_list FROM \"t$snapshots\"");
        byte[] bytes = Files.readAllBytes(list);
        Files.write(list, Arrays.copyOf(bytes, bytes.length - 20));

        assertThatThrownBy(() -> warehouse.run("INSERT INTO t VALUES (1)"))
                .hasMessageContainingAll("table main.t", list.toString());
    }

    private Path path(String query) throws SQLException {
        return LocalPaths.path(warehouse.value(query));
    }
}
