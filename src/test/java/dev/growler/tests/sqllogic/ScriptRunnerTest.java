package dev.growler.tests.sqllogic;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ScriptRunnerTest {
    @TempDir
    Path folder;

    @Test
    void passesAScriptThatHolds() throws Exception {
        run("""
                # A comment.
                statement ok
                CREATE TEMPORARY TABLE t (a INT, b VARCHAR)

                statement count 3
                INSERT INTO t
                VALUES (3, 'x'), (1, ''), (2, NULL)

                query IT rowsort
                FROM t
                ----
                2\tNULL
                3\tx
                1\t(empty)

                statement ok
                COPY (FROM t) TO '__TEST_DIR__/t.csv'

                reconnect

                statement error
                FROM t

                statement error
                SELECT "Out of Cheese"
                ----
                OUT OF
                cheese

                query IT
                SELECT count(*), parse_filename('__WAREHOUSE__') FROM '__TEST_DIR__/t.csv'
                ----
                3\tlake
                """);
    }

    @Test
    void saysWhereAndHowAResultDiffers() {
        assertThatThrownBy(() -> run("# First.\n\nquery I\nSELECT 41\n----\n42\n"))
                .isInstanceOf(AssertionError.class)
                .hasMessageEndingWith("""
                        script.test:3: (default profile)
                        SELECT 41
                        Expected: 1 row(s) of 1 column(s)
                        42
                        Actual: 1 row(s) of 1 column(s)
                        41""");
    }

    static Stream<Arguments> wrongScripts() {
        return Stream.of(
                arguments("query I\nVALUES (2), (1)\n----\n1\n2", "Actual: 2 row(s)"),
                arguments("query I rowsort\nVALUES (1), (1)\n----\n1", "Actual: 2 row(s)"),
                arguments("query I\nSELECT 1\n----", "Actual: 1 row(s)"),
                arguments("query I\nSELECT 1, 2 WHERE false\n----", "Actual: 0 row(s) of 2 column(s)"),
                arguments("query T\nSELECT ''\n----\nNULL", "(empty)"),
                arguments("query I\nCREATE TEMPORARY TABLE t (a INT)\n----", "Actual: update count 0"),
                arguments("statement count 1\nCREATE TEMPORARY TABLE t (a INT)", "Actual: update count 0"),
                arguments("statement count 1\nSELECT 1", "Actual: 1 row(s)"),
                arguments("statement ok\nSELECT nothing_here", "Expected: success"),
                arguments(
                        "statement ok\nSELECT if(i < 299999, i, error('late')) FROM range(300000) r(i)",
                        "Actual: error"),
                arguments("statement error\nSELECT 1", "Expected: an error"),
                arguments("statement error\nSELECT uno\n----\nuno\ndos", "an error that says: dos"),
                arguments("statement maybe\nSELECT 1", "script.test:1: unknown directive"),
                arguments("query I valuesort\nSELECT 1\n----\n1", "unknown directive"),
                arguments("query I\nSELECT 1", "needs a line of ----"),
                arguments("statement ok\nSELECT 1\n----\n2", "only a query or an error"),
                arguments("statement error\n", "has no SQL"),
                arguments("statement error\nSELECT 1\nstatement ok\nSELECT 2", "a blank line must come"),
                arguments("reconnect\nstatement ok\nSELECT 1", "a blank line must follow"),
                arguments("# Only a comment.\n", "has no statement"));
    }

    @ParameterizedTest
    @MethodSource("wrongScripts")
    void fails(String script, String complaint) {
        assertThatThrownBy(() -> run(script)).isInstanceOf(AssertionError.class).hasMessageContaining(complaint);
    }

    @Test
    void anInternalErrorIsNeverTheExpectedOne() {
        Step.Failure step = new Step.Failure(1, "SELECT 1", List.of());
        Outcome crash = new Outcome.Refused(new SQLException("null pointer", "XX000"));

        assertThatThrownBy(() -> new Expectations(Path.of("a.test"), Profile.DEFAULT).check(step, crash))
                .hasMessageContaining("not an internal one");
    }

    private void run(String script) throws IOException, SQLException {
        Path file = Files.writeString(folder.resolve("script.test"), script);
        new ScriptRunner(file, folder.resolve("lake"), Profile.DEFAULT).run();
    }
}
