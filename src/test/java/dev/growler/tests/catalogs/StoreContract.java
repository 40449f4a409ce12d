package dev.growler.tests.catalogs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.RoutingFileIO;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What every object store must do for tables and sources, under the embedded catalog. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class StoreContract {
    /** The address of a bucket that exists. */
    abstract String bucket();

    abstract Map<String, String> keys();

    final Client connect(Path folder, String... more) throws SQLException {
        return Client.of(Servers.with(
                Servers.with(
                        keys(),
                        "target",
                        folder.resolve("lake").toString(),
                        "warehouse",
                        bucket() + "/" + folder.getFileName(),
                        "cache.path",
                        folder.resolve("cache").toString(),
                        "cache.size",
                        "0"),
                more));
    }

    @Test
    void keepsATableFromItsFirstRowToItsPurge(@TempDir Path folder) throws Exception {
        String table = bucket() + "/" + folder.getFileName() + "/main/t";
        try (Client client = connect(folder)) {
            client.run("""
                    CREATE TABLE t PARTITIONED BY (part) AS SELECT range AS id, ['a b', 'ü/%'][1 + range % 2] AS part, md5(range::VARCHAR) AS text FROM range(20000);
                    INSERT INTO t VALUES (-1, 'a b', 'x');
                    DELETE FROM t WHERE id % 10 = 3;
                    OPTIMIZE t;
                    CALL expire_snapshots('t', now(), retain_last => 1)
                    """);
            put(table + "/data/stray", "");
            assertThat(client.rows("CALL remove_orphan_files('t', now(), dry_run => true)"))
                    .containsExactly(table + "/data/stray");
            files().deleteFile(table + "/data/stray");
            assertThat(client.rows("SELECT part, count(*), sum(id) FROM t GROUP BY ALL ORDER BY ALL"))
                    .containsExactly("a b 10001 99989999", "ü/% 8000 80004000");
            assertThat(client.value("SELECT count(*) FROM iceberg_scan('" + table + "')"))
                    .isEqualTo("18001");
            assertThat(list(table + "/data/")).hasSize(2);
            client.run("CHECK TABLE t; DROP TABLE t PURGE");
            assertThat(list(table)).isEmpty();
        }
    }

    @Test
    void loadsObjectsOnce(@TempDir Path folder) throws Exception {
        String in = bucket() + "/in";
        put(in + "/a.csv", "id\n1\n");
        put(in + "/day=2/b b.csv", "id\n2\n");
        put(in + "/_SUCCESS", "");
        put(in + "side.csv", "id\nbad\n");
        try (Client client = connect(folder)) {
            client.run("COPY INTO t FROM '" + in + "/a*.csv' WITH (file_name_column = 'file')");
            client.run("COPY INTO t FROM '" + in + "' WITH (file_name_column = 'file')");
            assertThat(client.run("COPY INTO t FROM '" + in + "/**/*.csv'")).contains("Nothing is new");
            assertThat(client.rows("FROM t ORDER BY id"))
                    .containsExactly("1 " + in + "/a.csv", "2 " + in + "/day=2/b b.csv");
            assertThatThrownBy(() -> client.run("COPY INTO t FROM '" + in + "side.csv'"))
                    .hasMessageContaining(in + "side.csv, line 2");
            assertThatThrownBy(() -> client.run("COPY INTO t FROM '" + in + "/*.json'"))
                    .hasMessageContaining("No file matches");

            put(in + "/a.csv", "id\n3\n");
            assertThatThrownBy(() -> client.run("COPY INTO t FROM '" + in + "'"))
                    .hasMessageContaining(in + "/a.csv has changed");
            for (String id : List.of("4", "5", "6")) {
                put(in + "/a.csv", "id\n" + id + "\n");
                client.run("COPY INTO t FROM '" + in + "/a.csv' WITH (mode = 'replace')");
                assertThat(client.value("SELECT id FROM t")).isEqualTo(id);
            }
        }
    }

    @Test
    void loadsAndAdoptsPartitionFolders(@TempDir Path folder) throws Exception {
        String in = bucket() + "/hive";
        Path file = folder.resolve("x.parquet");
        try (Client client = connect(folder)) {
            client.run("COPY (SELECT 1 AS id) TO '" + file + "'");
            for (String name : List.of("k=a%2Fb/x.parquet", "k=__HIVE_DEFAULT_PARTITION__/deep/x.parquet")) {
                try (OutputStream out = files().newOutputFile(in + "/" + name).createOrOverwrite()) {
                    Files.copy(file, out);
                }
            }
            client.run("CREATE TABLE adopted (id INT, k TEXT) PARTITIONED BY (k)");
            client.run("CALL add_files('adopted', '" + in + "/**/k=*/**/x.parquet')");
            client.run("COPY INTO loaded FROM '" + in + "/**/k=*/**/x.parquet'");
            for (String table : List.of("adopted", "loaded")) {
                assertThat(client.rows("FROM " + table + " ORDER BY k")).containsExactly("1 a/b", "1 null");
            }
            assertThatThrownBy(() -> client.run("CALL add_files('adopted', '" + in + "')"))
                    .hasMessageContainingAll(in + "/k=", "already has it");
            client.run("DROP TABLE adopted PURGE");
            assertThat(list(in)).hasSize(2);
        }
    }

    @Test
    void queriesAndExportsTakeAddresses(@TempDir Path folder) throws SQLException {
        String out = bucket() + "/exports";
        try (Client client = connect(folder)) {
            client.run("CREATE TABLE t AS SELECT range AS id, range % 2 AS part FROM range(4)");
            client.run("COPY t TO '%s/all.csv'; COPY (FROM t WHERE id < 3) TO '%1$s/all.csv'".formatted(out));
            assertThat(client.value("SELECT sum(id) FROM '" + out + "/all.csv'"))
                    .isEqualTo("3");

            String all = out + "/all.csv";
            for (String query : List.of(
                    "SELECT f.*, o.filename FROM '$' f, (SELECT '$' AS filename) o WHERE id = 1",
                    "FROM read_csv('$', filename = true) WHERE id = 1",
                    "SELECT id, part, origin FROM read_csv(['$'], filename := 'origin') WHERE id = 1")) {
                assertThat(client.rows(query.replace("$", all))).as(query).containsExactly("1 1 " + all);
            }
            assertThatThrownBy(() -> client.run("SELECT filename FROM '" + all + "'"))
                    .hasMessageContaining("filename = true");

            String parts = "COPY t TO '" + out + "/parts' (FORMAT parquet, PARTITION_BY (part)%s)";
            client.run(parts.replace("%s", ""));
            assertThatThrownBy(() -> client.run(parts.replace("%s", ", APPEND false")))
                    .hasMessageContaining("is not empty");
            assertThatThrownBy(() -> client.run(parts.replace("%s", ", OVERWRITE")))
                    .hasMessageContaining("does not take OVERWRITE");
            client.run(parts.replace("%s", ", APPEND"));
            assertThat(client.rows("SELECT part, sum(id) FROM read_parquet('" + out
                            + "/parts/*/*.parquet') GROUP BY ALL ORDER BY ALL"))
                    .containsExactly("0 4", "1 8");
            assertThat(client.value("SELECT count(*) FROM '" + out + "/parts/**/*.parquet'"))
                    .isEqualTo("8");

            assertThat(client.rows("SELECT DISTINCT filename FROM read_parquet('" + out
                            + "/parts/**/*.parquet', filename = true)"))
                    .hasSize(4)
                    .allMatch(name -> name.startsWith(out + "/parts/part="));

            String file = client.value("SELECT file_path FROM t.files LIMIT 1");
            assertThatThrownBy(() -> client.run("COPY t TO '" + file + "'"))
                    .hasMessageContaining("the files of the table");
            client.run("ALTER TABLE t SET TBLPROPERTIES ('write.data.path' = '" + out
                    + "/lent'); INSERT INTO t VALUES (9, 9)");
            String lent = client.value("SELECT file_path FROM t.files WHERE contains(file_path, '/lent')");
            assertThatThrownBy(() -> client.run("COPY t TO '" + lent + "'"))
                    .hasMessageContaining("which table main.t uses");
        }
        try (Client confined = connect(folder, "external_access", "false")) {
            assertThatThrownBy(() -> confined.run("FROM '" + out + "/all.csv'"))
                    .hasMessageContaining("external_access=false");
            assertThatThrownBy(() -> confined.run("COPY t TO '" + out + "/all.csv'"))
                    .hasMessageContaining("external_access=false");
        }
    }

    @Test
    void aMissingBucketCommitsNothing(@TempDir Path folder) throws SQLException {
        try (Client client = connect(folder, "warehouse", bucket().replaceFirst("lake", "missing") + "/x")) {
            assertThatThrownBy(() -> client.run("CREATE TABLE t AS SELECT 1 AS n"))
                    .hasMessageMatching("(?s).*Check the (bucket|address).*");
            assertThat(client.rows("SHOW TABLES")).isEmpty();
        }
    }

    final RoutingFileIO files() {
        return new RoutingFileIO(keys());
    }

    final void put(String location, String text) throws IOException {
        try (OutputStream out = files().newOutputFile(location).createOrOverwrite()) {
            out.write(text.getBytes(UTF_8));
        }
    }

    final List<String> list(String prefix) {
        return files().startingWith(prefix).stream().map(FolderEntry::location).toList();
    }
}
