package dev.growler.tests.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.PlainDuck;
import dev.growler.tests.Warehouse;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrphanFilesTest {
    private static final String WRITE = "4a17995f-3ad6-45e6-b178-06889cdea547";

    @TempDir
    Path folder;

    @Test
    void onlyOldVisibleFilesThatNoTableUsesGo() throws Exception {
        Path lake = folder.resolve("lake");
        Path link = Files.createSymbolicLink(folder.resolve("link"), Files.createDirectory(lake));
        Path table = lake.resolve("main/t");
        try (var linked = new Warehouse(link)) {
            linked.run("""
                    CREATE TABLE t AS SELECT 1 AS id;
                    ALTER TABLE t RENAME TO renamed;
                    CREATE TABLE t PARTITIONED BY (_p) AS SELECT 2 AS id, 1 AS _p;
                    CREATE TABLE nested LOCATION '%1$s/nested' AS SELECT 3 AS id;
                    CREATE TABLE adopter (id INT)
                    """.formatted(table));
            PlainDuck.export("SELECT 4 AS id", table.resolve("data/lent.parquet"));
            linked.run("""
                    CALL add_files('adopter', 'file:%1$s//data/../data/lent.parquet');
                    TRUNCATE adopter;
                    CALL expire_snapshots('adopter', older_than => now() + INTERVAL 1 DAY)
                    """.formatted(table));
        }
        for (String spared : List.of(
                "_loads/record",
                ".hidden",
                "nested/data/theirs",
                "inner/catalog.db",
                "inner/main/theirs",
                "_staging-live/old")) {
            Trees.plant(table.resolve(spared));
        }
        Files.createSymbolicLink(
                table.resolve("data/out"),
                Trees.plant(folder.resolve("elsewhere/precious")).getParent());
        List<Path> kept = new ArrayList<>(Trees.paths(folder));
        var orphans = new ArrayList<String>();
        for (String orphan : List.of("_staging-dead/part/0.parquet", "data/_p=2/lost.parquet", "metadata/lost.avro")) {
            orphans.add("file://" + Trees.plant(table.resolve(orphan)).toRealPath());
        }
        Trees.age(folder);
        kept.add(Trees.plant(table.resolve("data/young.parquet")));
        kept.add(Trees.plant(table.resolve("_staging-live/young")));

        try (var warehouse = new Warehouse(lake);
                var iceberg = new IcebergReader(lake)) {
            assertThat(warehouse.rows("CALL remove_orphan_files('t', dry_run => true)"))
                    .isEqualTo(orphans);
            assertThat(warehouse.rows("CALL remove_orphan_files('t')")).isEqualTo(orphans);
            assertThat(Trees.paths(folder)).containsExactlyInAnyOrderElementsOf(kept);
            assertThat(iceberg.history("t")).containsExactly("2");
        }
    }

    @Test
    void vacuumLeavesTheUsersOwnFilesInATablesLocation() throws Exception {
        Path project = folder.resolve("project");
        for (String own : List.of(
                "notes.txt",
                "data/sales.parquet",
                "data/part-00000-" + WRITE + "-c000.parquet",
                "exports/" + WRITE + ".parquet")) {
            Trees.plant(project.resolve(own));
        }
        try (var warehouse = new Warehouse(folder.resolve("lake"))) {
            warehouse.run("CREATE TABLE t LOCATION '%s' AS SELECT 1 AS id".formatted(project));
            List<Path> kept = Trees.paths(project);
            Trees.plant(project.resolve("data/id=1/00000-3-" + WRITE + "-0-00001.parquet"));
            Trees.plant(project.resolve("metadata/" + WRITE + "-m0.avro"));
            Trees.age(project);
            warehouse.run("VACUUM t");
            assertThat(Trees.paths(project)).isEqualTo(kept);
        }
    }

    @Test
    void aTableAtTheWarehousesRootSparesTheCatalogAndRefusesToGuess() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run(
                    "CREATE TABLE t LOCATION '%s' AS SELECT 1 AS id; CREATE TABLE u AS SELECT 2 AS id; CREATE VIEW v AS FROM u"
                            .formatted(folder));
            List<Path> kept = Trees.paths(folder);
            Trees.plant(folder.resolve("data/" + WRITE + "-00000.parquet"));
            Trees.age(folder);
            warehouse.run("VACUUM t");
            assertThat(Trees.paths(folder)).isEqualTo(kept);

            Path stray = Trees.plant(folder.resolve("data/" + WRITE + "-00000.parquet"));
            Trees.age(folder);
            Files.delete(Path.of(URI.create(warehouse.value("SELECT path FROM \"u$manifests\""))));
            assertThatThrownBy(() -> warehouse.run("VACUUM t"))
                    .hasMessageContaining("Cannot tell which files main.u uses");
            assertThat(stray).exists();
        }
    }

    @Test
    void purgeLeavesNothingButWhatAnotherTableMayNeed() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("""
                    CREATE TABLE t PARTITIONED BY (id) TBLPROPERTIES ('write.metadata.previous-versions-max' = '1') AS FROM range(2) r(id);
                    INSERT INTO t VALUES (2);
                    DELETE FROM t WHERE id = 0;
                    ALTER TABLE t RENAME TO renamed;
                    CREATE TABLE t AS SELECT 1 AS id
                    """);
            Path record = Trees.plant(folder.resolve("main/t/_loads/record"));
            warehouse.run("DROP TABLE renamed PURGE");
            assertThat(record).exists();
            warehouse.run("DROP TABLE t PURGE");
            assertThat(Trees.paths(folder)).containsExactly(folder, folder.resolve("catalog.db"));
        }
    }
}
