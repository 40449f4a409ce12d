package dev.growler.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.storage.LocalPaths;
import dev.growler.tests.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A query that still answers after its data files have been overwritten, with their sizes and times kept, has read a decoded copy. */
@Isolated("All connections of the process share the copies")
@Tag("long")
class DecodedCopiesTest {
    private static final Map<String, String> AT_ONCE = Map.of("decoded.rereads", "0", "cache.tables", "0");

    @TempDir
    Path folder;

    @Test
    void connectionsShareACopyAndSeeEveryCommit() throws Exception {
        try (var one = new Warehouse(folder, AT_ONCE);
                var confined = new Warehouse(folder, Map.of("external_access", "false"))) {
            one.run(
                    "CREATE TABLE t PARTITIONED BY (p) AS SELECT range % 3 AS p, range AS n, 'x' AS unread FROM range(9); DELETE FROM t WHERE n = 0");
            assertThat(one.value("SELECT sum(n), max(p) FROM t")).isEqualTo("36 2");
            confined.run("INSERT INTO t VALUES (1, 100, 'y'); DELETE FROM t WHERE n = 2");
            spoil(one, "partition.p < 2 AND record_count = 3");

            assertThat(confined.value("SELECT sum(n) FROM t")).isEqualTo("134");
            assertThat(confined.value("SELECT sum(n) FROM t WHERE p = 1")).isEqualTo("112");
            assertThatThrownBy(() -> confined.value("SELECT max(unread) FROM t"))
                    .hasMessageContaining("Cannot read table main.t");
            assertThat(one.rows("SELECT database_name FROM duckdb_databases() WHERE NOT internal"))
                    .containsExactly("lake");
        }
    }

    @Test
    void aCorrelatedSubqueryReadsACopy() throws Exception {
        try (var warehouse = new Warehouse(folder, AT_ONCE)) {
            warehouse.run("CREATE TABLE t AS SELECT range % 3 AS p, range AS n, [range] AS nested FROM range(9)");
            String query =
                    "SELECT sum(n) FROM t WHERE n > (SELECT avg(n) FROM t u WHERE u.p = t.p) AND EXISTS (FROM t v WHERE v.n = t.p)";
            assertThat(warehouse.value(query)).isEqualTo("21");
            spoil(warehouse, "true");
            assertThat(warehouse.value(query)).isEqualTo("21");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FROM t",
                "FROM t LIMIT 4 OFFSET 4",
                "SELECT sum(n) FROM (FROM t LIMIT 3)",
                "SELECT n FROM t QUALIFY row_number() OVER () < 3 ORDER BY n"
            })
    void aCopyChangesNoPage(String query) throws Exception {
        try (var files = new Warehouse(folder, Map.of("decoded.size", "0"));
                var copying = new Warehouse(folder, AT_ONCE)) {
            files.run("CREATE TABLE t AS SELECT range AS n FROM range(5)");
            assertThat(copying.value("SELECT sum(n) FROM t")).isEqualTo("10");
            files.run("INSERT INTO t FROM range(5, 10); DELETE FROM t WHERE n = 7");
            assertThat(copying.rows(query)).isEqualTo(files.rows(query));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1MB", "1GB"})
    void readersBesideWritersSeeWholeAndLatestCommits(String size) throws Exception {
        Map<String, String> options = Map.of("decoded.rereads", "0", "decoded.size", size);
        try (var first = new Warehouse(folder)) {
            first.run(
                    "CREATE TABLE t PARTITIONED BY (p) AS SELECT range % 4 AS p, range AS id, 0 AS plus, 0 AS minus FROM range(400)");
        }
        var acknowledged = new AtomicInteger();
        var members = new ArrayList<Callable<Void>>();
        for (int p = 0; p < 3; p++) {
            String update = "UPDATE t SET plus = plus + 1, minus = minus - 1 WHERE p = %d AND id = %1$d".formatted(p);
            members.add(() -> {
                try (var member = new Warehouse(folder, options)) {
                    for (int i = 0; i < 6; i++) {
                        member.run(update);
                        int least = acknowledged.incrementAndGet();
                        assertThat(member.value(
                                        "SELECT count(id), sum(plus + minus), sum(plus) >= %d FROM t".formatted(least)))
                                .isEqualTo("400 0 true");
                    }
                }
                return null;
            });
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Void> member : threads.invokeAll(members)) {
                member.get();
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void aShortScriptDecodesNothing() throws Exception {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("CREATE TABLE t AS SELECT range AS n FROM range(600000)");
            for (int i = 0; i < 5; i++) {
                assertThat(warehouse.value("SELECT max(n + 1) FROM t")).isEqualTo("600000");
            }
            spoil(warehouse, "true");
            assertThatThrownBy(() -> warehouse.value("SELECT max(n + 1) FROM t"))
                    .hasMessageContaining("Cannot read table main.t");
        }
    }

    @Test
    void aCopyKeepsTheSignOfZero() throws Exception {
        try (var warehouse = new Warehouse(folder, AT_ONCE)) {
            warehouse.run(
                    "CREATE TABLE t AS SELECT x::DOUBLE AS d, x::FLOAT AS f FROM (SELECT if(range % 2 = 0, '-0.0', '0.0') AS x FROM range(5000))");
            warehouse.rows("SELECT max(d), max(f) FROM t");
            spoil(warehouse, "true");
            assertThat(warehouse.value("SELECT count_if(signbit(d)), count_if(signbit(f)) FROM t"))
                    .isEqualTo("2500 2500");
        }
    }

    @Test
    void aCopyOverTheLimitIsNotKept() throws Exception {
        try (var warehouse = new Warehouse(folder, Map.of("decoded.rereads", "0", "decoded.size", "1MB"))) {
            warehouse.run(
                    "CREATE TABLE t AS SELECT md5(range::VARCHAR) || sha256(range::VARCHAR) AS s FROM range(50000)");
            assertThat(warehouse.value("SELECT sum(length(s)) FROM t")).isEqualTo("4800000");
            spoil(warehouse, "true");
            assertThatThrownBy(() -> warehouse.value("SELECT sum(length(s)) FROM t"))
                    .hasMessageContaining("Cannot read table main.t");
        }
    }

    @Test
    void anErasureDeletesTheCopies() throws Exception {
        try (var warehouse = new Warehouse(folder, AT_ONCE)) {
            warehouse.run("CREATE TABLE t PARTITIONED BY (p) AS SELECT range AS p, range + 5 AS n FROM range(2)");
            assertThat(warehouse.value("SELECT sum(n), max(p) FROM t")).isEqualTo("11 1");
            warehouse.run("ERASE FROM t WHERE p = 0");
            spoil(warehouse, "true");
            assertThatThrownBy(() -> warehouse.value("SELECT sum(n) FROM t"))
                    .hasMessageContaining("Cannot read table main.t");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void anErasureClosesTheCopiesOfOtherConnections() throws Exception {
        try (var idle = new Warehouse(folder, AT_ONCE);
                var reading = new Warehouse(folder, AT_ONCE);
                var erasing = new Warehouse(folder);
                Statement query = reading.connection().createStatement()) {
            erasing.run("CREATE TABLE t AS SELECT range AS n FROM range(300000)");

            assertThat(idle.value("SELECT max(n) FROM t")).isEqualTo("299999");
            assertThat(mappedCopies()).isNotEmpty();

            long sum = 0;
            try (ResultSet rows = query.executeQuery("FROM t ORDER BY n")) {
                erasing.run("ERASE FROM t WHERE n = 5");
                while (rows.next()) {
                    sum += rows.getLong(1);
                }
            }
            assertThat(sum).isEqualTo(300_000L * 299_999 / 2);
            assertThat(mappedCopies()).isEmpty();
        }
    }

    /** The copies that this process has mapped. */
    private static List<String> mappedCopies() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("/files/decoded"))
                .toList();
    }

    private static void spoil(Warehouse warehouse, String condition) throws Exception {
        List<String> locations = warehouse.rows("SELECT file_path FROM t.data_files WHERE " + condition);
        assertThat(locations).isNotEmpty();
        for (String location : locations) {
            Path file = LocalPaths.path(location);
            FileTime time = Files.getLastModifiedTime(file);
            Files.setLastModifiedTime(Files.write(file, new byte[(int) Files.size(file)]), time);
        }
    }
}
