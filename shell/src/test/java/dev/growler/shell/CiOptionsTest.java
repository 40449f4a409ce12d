package dev.growler.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;

/** What a script commits, and how that is reported, under the options for CI. */
class CiOptionsTest {
    @TempDir
    Path folder;

    @BeforeEach
    void fill() {
        assertThat(run("-c", "CREATE TABLE t AS FROM range(3) r(id)").status()).isZero();
    }

    @Test
    void aScriptThatEndsInATransactionRollsBackAndFails() {
        Run run = run("-c", "BEGIN; DELETE FROM t");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("ended inside a transaction");
        assertThat(ids()).isEqualTo("0 1 2");
    }

    @Test
    void aSingleTransactionCommitsOnceAndItsOwnBlocksNest() {
        String script =
                "BEGIN; INSERT INTO t VALUES (3); COMMIT; BEGIN; DELETE FROM t; ROLLBACK; INSERT INTO t VALUES (4)";

        assertThat(run("--single-transaction", "-c", script, "-c", "FROM missing")
                        .status())
                .isEqualTo(1);
        assertThat(run("--single-transaction", "--continue-on-error", "-c", "FROM missing", "-c", script)
                        .status())
                .isEqualTo(1);
        assertThat(ids()).isEqualTo("0 1 2");
        assertThat(run("--single-transaction", "-c", script).status()).isZero();
        assertThat(ids()).isEqualTo("0 1 2 3 4");
    }

    @ParameterizedTest
    @CsvSource({"ASSERT false, 3", "ASSERT nope, 1", "EXPLAIN ANALYZE ASSERT false, 3"})
    void nothingCommitsAfterAFailedAssert(String assertion, int status) {
        Run run = run("--continue-on-error", "-c", """
                INSERT INTO t VALUES (3);
                SET branch = audit; BEGIN; INSERT INTO t VALUES (4);
                %s;
                COMMIT; PUBLISH BRANCH audit; RESET branch; INSERT INTO t VALUES (5);
                FROM missing; SELECT sum(id) + 1000 FROM t
                """.formatted(assertion));

        assertThat(run.status()).isEqualTo(status);
        assertThat(run.out()).contains("1015", "would publish");
        assertThat(ids()).isEqualTo("0 1 2 3");
    }

    @Test
    void aDryRunReportsAndLeavesNothing() throws IOException {
        List<Path> before = files();

        Run run = run("--dry-run", "--var", "file=" + folder.resolve("out.csv"), "-c", """
                BEGIN; CREATE TABLE u PARTITIONED BY (id) AS FROM t; COMMIT;
                MERGE INTO t USING range(1, 5) s(id) ON t.id = s.id
                WHEN MATCHED AND t.id = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET id = 20 WHEN NOT MATCHED THEN INSERT *;
                COPY t TO $file
                """);

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out())
                .contains(
                        "main.u: create; 3 rows inserted; 3 files added\n",
                        "main.t: write; 2 rows inserted, 1 updated, 1 deleted; 2 files added\n",
                        "COPY wrote no file");
        assertThat(run("--dry-run", "-c", "DROP TABLE t PURGE").out()).contains("4 files deleted");
        assertThat(files()).isEqualTo(before);
    }

    @Test
    void aDryRunMakesNoWarehouse() {
        Run run = Run.in(folder.resolve("new")).run("--dry-run", "-c", "CREATE TABLE t AS SELECT 1 AS id");

        assertThat(run.out()).contains("main.t: create");
        assertThat(folder.resolve("new")).doesNotExist();
    }

    @Test
    void readOnlyRefusesChanges() {
        Run run = run("--read-only", "-c", "CREATE TEMP TABLE scratch AS FROM t; FROM scratch; DELETE FROM t");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains(":1:").contains("read-only");
        assertThat(ids()).isEqualTo("0 1 2");
    }

    @Test
    void junitHasACaseForEachAssertAndEachOtherFailure() throws Exception {
        Path file = folder.resolve("reports/checks.xml");

        Run run = run("--junit", file.toString(), "--continue-on-error", "-c", """
                ASSERT true AS 'fine';
                ASSERT EMPTY (SELECT chr(1) || '<&>' AS bad) AS 'no "markup"';
                FROM missing;
                ASSERT 1 <   2
                """);

        assertThat(run.status()).isEqualTo(3);
        Document report =
                DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().parse(file.toFile());
        assertThat(find(report, "concat(/testsuite/@tests, /testsuite/@failures, /testsuite/@errors)"))
                .isEqualTo("411");
        assertThat(find(report, "//testcase[failure]/@name")).isEqualTo("no \"markup\"");
        assertThat(find(report, "//failure")).contains("<command>:2:1", "<&>");
        assertThat(find(report, "//testcase[4]/@name")).isEqualTo("ASSERT 1 < 2");
    }

    @Test
    void aReportThatCannotBeWrittenStopsTheRunBeforeItStarts() {
        assertThat(run("--junit", folder.toString(), "-c", "DELETE FROM t").status())
                .isEqualTo(2);
        assertThat(ids()).isEqualTo("0 1 2");
    }

    @Test
    void theExamplePublishesOnlyWhatPassesItsAudit() {
        String sums = "SELECT (SELECT sum(amount) FROM orders), (SELECT sum(amount) FROM revenue)";

        Run bad = example("bad_order_changes.csv");
        assertThat(bad.status()).isEqualTo(3);
        assertThat(bad.err()).contains("amounts are positive", "-540.00");
        assertThat(query(sums)).isEqualTo("1222.05,");

        assertThat(example("order_changes.csv").status()).isZero();
        assertThat(query(sums)).isEqualTo("1376.55,1354.45");
    }

    private Run example(String changes) {
        return run(
                "--set",
                "file_search_path=..",
                "--var",
                "changes=examples/" + changes,
                "-f",
                "../examples/write_audit_publish.sql");
    }

    private static String find(Document report, String path) throws Exception {
        return XPathFactory.newDefaultInstance().newXPath().evaluate(path, report);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.sorted().toList();
        }
    }

    private String ids() {
        return query("SELECT string_agg(id, ' ' ORDER BY id) FROM t");
    }

    private String query(String sql) {
        return run("--format", "csv", "--no-header", "-c", sql).out().strip();
    }

    private Run run(String... arguments) {
        return Run.in(folder).run(arguments);
    }

    @Test
    void junitHoldsNoPassword() throws Exception {
        Path file = folder.resolve("checks.xml");

        run("--junit", file.toString(), "-c", "COPY INTO t FROM 'iggy://ann:s3cret@127.0.0.1:1/no-stream'");

        assertThat(Files.readString(file)).contains("iggy://ann:").doesNotContain("s3cret");
    }
}
