package dev.growler.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopiedWarehouseTest {
    @TempDir
    Path folder;

    @BeforeEach
    void fill() throws SQLException {
        try (var warehouse = new Warehouse(folder.resolve("original"))) {
            warehouse.run(
                    "CREATE TABLE t AS FROM range(5) r(id); DELETE FROM t WHERE id = 4; CREATE VIEW v AS SELECT sum(id) AS total FROM t");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO t VALUES (9)",
                "DELETE FROM t",
                "DROP TABLE t PURGE",
                "ALTER TABLE t ADD COLUMN b INT",
                "CREATE TABLE u (a INT)"
            })
    void aCopyChangesNeitherItselfNorTheOriginal(String change) throws Exception {
        try (var original = new Warehouse(folder.resolve("original"))) {
            List<Path> before = original.contents();
            for (Path path : before) {
                Files.copy(
                        path,
                        folder.resolve("copy")
                                .resolve(folder.resolve("original").relativize(path)));
            }
            try (var copy = new Warehouse(folder.resolve("copy"))) {
                assertThatThrownBy(() -> copy.run(change))
                        .hasMessageContaining("moved or copied from " + folder.resolve("original"));
                assertThat(copy.contents()).hasSameSizeAs(before);
                assertThat(copy.value("FROM v")).isEqualTo("6");
            }
            assertThat(original.contents()).isEqualTo(before);
        }
    }

    @Test
    void aMovedOneIsReadWhereItLies() throws Exception {
        try (var moved = new Warehouse(Files.move(folder.resolve("original"), folder.resolve("moved")))) {
            assertThat(moved.value("FROM v")).isEqualTo("6");
        }
    }

    @Test
    void aLinkIsNoCopy() throws Exception {
        try (var linked = new Warehouse(Files.createSymbolicLink(folder.resolve("link"), folder.resolve("original")))) {
            linked.run("INSERT INTO t VALUES (9)");
            assertThat(linked.value("FROM v")).isEqualTo("15");
        }
    }
}
