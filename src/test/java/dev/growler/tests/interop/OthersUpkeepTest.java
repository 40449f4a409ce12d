package dev.growler.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.benchmark.engine.Kind;
import dev.growler.benchmark.engine.PeerProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another engine compacts, expires every snapshot of ours and removes orphans. Our records must all be left. */
class OthersUpkeepTest extends TurnsTest {
    private static final String UPSERT =
            "COPY INTO t FROM %s WITH (mode = 'upsert', dedup_sort = 'lsn DESC', hard_delete = 'gone')";

    @TempDir
    Path input;

    @BeforeEach
    void load() throws Exception {
        Files.writeString(input.resolve("a.csv"), "id,lsn,gone\n1,1,false\n2,1,false\n");
        lake.run("CREATE TABLE t (id INT, lsn INT, PRIMARY KEY (id)); " + UPSERT.formatted("'" + input + "'"));
        Files.writeString(input.resolve("b.csv"), "id,lsn,gone\n2,5,true\n3,5,false\n");
        lake.run(UPSERT.formatted("'" + input + "'"));
        lake.run("COPY (SELECT 9 AS id) TO '%s'; CREATE TABLE adopter (id INT); CALL add_files('adopter', '%1$s')"
                .formatted(input.resolve("adopted.parquet")));
        Files.writeString(orphan(), "stray");
        try (Stream<Path> files = Files.walk(lake.folder())) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(10))));
            }
        }
    }

    @Test
    void ofSpark() throws Exception {
        spark.sql(lake, "CALL system.rewrite_data_files(table => 'main.t', options => map('rewrite-all', 'true'))");
        spark.sql(lake, "CALL system.expire_snapshots('main.t', TIMESTAMP '2999-01-01')");
        spark.sql(lake, "CALL system.remove_orphan_files(table => 'main.t')");

        assertRecordsHold();
    }

    @Test
    void aRollbackToAnothersSnapshotKeepsTheRecordOfItsExpiredAncestors() throws Exception {
        lake.table("t").newAppend().commit();
        long foreign = lake.table("t").currentSnapshot().snapshotId();
        Files.writeString(input.resolve("c.csv"), "id,lsn,gone\n4,6,false\n");
        lake.run(UPSERT.formatted("'" + input + "/*.csv'"));
        lake.run("CALL expire_snapshots('t', older_than => now(), retain_last => 2); CALL rollback_to_snapshot('t', %d)"
                .formatted(foreign));
        assertThat(lake.query("SELECT parse_filename(file) FROM loaded_files('t') ORDER BY 1"))
                .containsExactly("a.csv", "b.csv");
    }

    @Test
    @Tag("slow")
    void ofTrino() throws Exception {
        try (var trino = new PeerProcess(
                "trino", Kind.trino(Path.of("../../benchmark/trino/target"), lake.folder()), Map.of())) {
            for (String statement : List.of(
                    "ALTER TABLE t EXECUTE optimize",
                    "ALTER TABLE t EXECUTE expire_snapshots(retention_threshold => '0s')",
                    "ALTER TABLE t EXECUTE remove_orphan_files",
                    "ALTER TABLE adopter EXECUTE remove_orphan_files",
                    "ANALYZE t")) {
                trino.ask(Map.of("sql", statement));
            }
        }

        assertRecordsHold();
    }

    private void assertRecordsHold() throws Exception {
        assertThat(orphan()).doesNotExist();
        assertThat(lake.query("SELECT count(*), count(summary['growler.run-id']) FROM \"t$snapshots\""))
                .containsExactly("1 0");
        assertThat(lake.query(UPSERT.formatted("'" + input + "/*.csv'")))
                .singleElement()
                .asString()
                .startsWith("main.t 0 2 ");
        lake.run(UPSERT.formatted("(SELECT 2 AS id, 3 AS lsn, false AS gone)"));
        lake.run("CREATE TEMP TABLE model AS FROM (VALUES (1, 1), (3, 5)) v(id, lsn); DROP TABLE adopter PURGE");
        lake.assertRows("t", "model", spark);
        lake.assertRows("t", "model", python);
    }

    private Path orphan() {
        return lake.folder().resolve("main/t/orphan.parquet");
    }
}
