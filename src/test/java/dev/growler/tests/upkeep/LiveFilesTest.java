package dev.growler.tests.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Warehouse;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No statement deletes a file that some other table uses, whenever and under whatever name it came to. */
class LiveFilesTest {
    private static final String PURGE = "DROP TABLE t PURGE";
    private static final String EXPIRE = "TRUNCATE t; CALL expire_snapshots('t', older_than => now() + INTERVAL 1 DAY)";

    @TempDir
    Path lake;

    private Warehouse owner;
    private Path file;

    @BeforeEach
    void fill() throws SQLException {
        owner = new Warehouse(lake);
        owner.run("CREATE TABLE t AS SELECT 1 AS id");
        file = Path.of(URI.create(owner.value("SELECT file_path FROM \"t$files\"")));
    }

    @AfterEach
    void close() throws SQLException {
        owner.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {PURGE, EXPIRE})
    void filesThatAreAdoptedBeforeTheDeletionCommitsStay(String deletion) throws SQLException {
        for (String name : new String[] {"default", "other"}) {
            owner.run("CREATE OR REPLACE TABLE t AS SELECT 1 AS id");
            file = Path.of(URI.create(owner.value("SELECT file_path FROM \"t$files\"")));
            try (var adopter = catalog(name)) {
                owner.run("BEGIN;" + deletion);
                adopter.run(adoption());
                owner.run("COMMIT");
                assertThat(adopter.value("FROM u")).isEqualTo("1");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {PURGE, EXPIRE})
    void anAdoptionOfFilesThatHaveGoneSinceDoesNotCommit(String deletion) throws SQLException {
        try (var adopter = catalog("default")) {
            adopter.run("BEGIN;" + adoption());
            owner.run(deletion);
            assertThatThrownBy(() -> adopter.run("COMMIT")).hasMessageContaining("was deleted by another writer");
        }
    }

    @Test
    void aRegistrationAndAPurgeLeaveAWholeTableOrNone() throws SQLException {
        try (var first = catalog("first");
                var second = catalog("second")) {
            second.run("BEGIN;" + registration());
            first.run("BEGIN;" + registration());
            owner.run("BEGIN;" + PURGE);
            first.run("COMMIT");
            owner.run("COMMIT");
            assertThat(first.value("FROM t")).isEqualTo("1");

            first.run(PURGE);
            assertThat(file).doesNotExist();
            assertThatThrownBy(() -> second.run("COMMIT")).hasMessageContaining("was deleted by another writer");
        }
    }

    @Test
    void anotherCatalogNameKeepsItsFilesInTheSameFolder() throws Exception {
        try (var other = catalog("other")) {
            other.run("CREATE TABLE t AS SELECT 2 AS id; CREATE VIEW v AS FROM t;" + adoption());
            Path stray = Trees.plant(lake.resolve("main/t/data/4a17995f-3ad6-45e6-b178-06889cdea547-00000.parquet"));
            Trees.age(lake);
            owner.run("VACUUM t;" + PURGE);
            assertThat(stray).doesNotExist();
            assertThat(other.rows("FROM u UNION ALL FROM v ORDER BY 1")).containsExactly("1", "2");
        }
    }

    @Test
    void anAttachedCatalogOfTheSameDatabaseIsNoRivalOfItself() throws SQLException {
        try (var other = catalog("other")) {
            other.run("CREATE TABLE a (id INT); ATTACH '%s' AS first; DROP TABLE first.main.t PURGE".formatted(lake));
            assertThat(file).doesNotExist();
        }
    }

    @Test
    void aTableThatWasDroppedWithoutPurgeOutlastsTheNextInItsFolder() throws Exception {
        owner.run("INSERT INTO t VALUES (2)");
        String registration = registration();
        owner.run("DROP TABLE t; CREATE TABLE t AS SELECT 3 AS id");
        Path unfinished =
                Trees.plant(lake.resolve("main/t/metadata/00009-4a17995f-3ad6-45e6-b178-06889cdea547.metadata.json"));
        Trees.age(lake);
        owner.run("VACUUM t;" + PURGE + ";" + registration);
        assertThat(unfinished).doesNotExist();
        assertThat(owner.rows("FROM t ORDER BY id")).containsExactly("1", "2");
    }

    private Warehouse catalog(String name) throws SQLException {
        return new Warehouse(lake, Map.of("catalog-name", name));
    }

    private String adoption() {
        return "CREATE TABLE u (id INT); CALL add_files('u', '%s')".formatted(file);
    }

    private String registration() throws SQLException {
        return "CALL register_table('t', '%s')"
                .formatted(owner.value("SELECT arg_max(file, timestamp) FROM \"t$metadata_log_entries\""));
    }
}
