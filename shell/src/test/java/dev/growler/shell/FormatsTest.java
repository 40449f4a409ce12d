package dev.growler.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.shell.format.OutputFormat;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FormatsTest {
    private static final String AWKWARD =
            "FROM (VALUES (1, NULL), (20, ''), (3, 'a,\"b\"|'), (4, e'x\\ny\\tz'), (5, '氷山')) t(id, note)";

    @TempDir
    Path folder;

    @Test
    void table() {
        assertThat(output("table", AWKWARD)).isEqualTo("""
                ┌────┬────────┐
                │ id │ note   │
                ├────┼────────┤
                │  1 │ NULL   │
                │ 20 │        │
                │  3 │ a,"b"| │
                │  4 │ x     ↵│
                │    │ y\\tz   │
                │  5 │ 氷山   │
                └────┴────────┘
                5 rows
                """);
    }

    @Test
    void csv() {
        assertThat(output("csv", AWKWARD)).isEqualTo("id,note\n1,\n20,\"\"\n3,\"a,\"\"b\"\"|\"\n4,\"x\ny\tz\"\n5,氷山\n");
    }

    @Test
    void tsv() {
        assertThat(output("tsv", AWKWARD)).isEqualTo("id\tnote\n1\t\\N\n20\t\n3\ta,\"b\"|\n4\tx\\ny\\tz\n5\t氷山\n");
    }

    @Test
    void tsvHasAnEndMarkOnlyIfAValueCouldBeMistaken() {
        assertThat(output("tsv", "SELECT 1 AS n, '' AS v")).isEqualTo("n\tv\n1\t\n\\.\n");
        assertThat(output("tsv", "SELECT 1 AS n, 'a' AS v")).isEqualTo("n\tv\n1\ta\n");
    }

    @Test
    void json() {
        assertThat(output("json", AWKWARD)).isEqualTo("""
                [{"id":1,"note":null},
                {"id":20,"note":""},
                {"id":3,"note":"a,\\"b\\"|"},
                {"id":4,"note":"x\\ny\\tz"},
                {"id":5,"note":"氷山"}]
                """);
    }

    @Test
    void markdown() {
        assertThat(output("markdown", AWKWARD)).isEqualTo("""
                | id | note |
                | ---: | --- |
                | 1 | NULL |
                | 20 |  |
                | 3 | a,"b"\\| |
                | 4 | x<br>y\\tz |
                | 5 | 氷山 |
                """);
    }

    @Test
    void anEmptyResultKeepsItsShape() {
        String none = "SELECT 1 AS a WHERE false";

        assertThat(output("csv", none)).isEqualTo("a\n");
        assertThat(output("json", none)).isEqualTo("[]\n");
        assertThat(output("jsonl", none)).isEmpty();
        assertThat(output("table", none)).contains("│ a │").endsWith("0 rows\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true                                       | true
            9223372036854775807                        | 9223372036854775807
            12345678901234567890.10::DECIMAL(38, 2)    | 12345678901234567890.10
            -0.5::DECIMAL(2, 2)                        | -0.50
            ['nan'::DOUBLE, '-inf', 1.5]               | ["NaN","-Infinity",1.5]
            DATE '2026-01-02'                          | "2026-01-02"
            ['a, b', 'NULL', NULL, '', ' ', 'it''s]']  | ["a, b","NULL",null,""," ","it's]"]
            ['back\\slash', '"']                        | ["back\\\\slash","\\""]
            {'a b': [{'c': 1}, NULL], 'd''': 'x: y'}   | {"a b":[{"c":1},null],"d'":"x: y"}
            {'t': TIMESTAMP '2026-01-02 03:04:05'}     | {"t":"2026-01-02 03:04:05"}
            MAP {'k=': [1], 'l': []}                   | {"k=":[1],"l":[]}
            MAP {1: 'a'}                               | {"1":"a"}
            [1, 2]::INT[2]                             | [1,2]
            '{"a": [1, "b"]}'::JSON                    | {"a":[1,"b"]}
            '[ 1.50, -inf, "\\u00E9\\/", ]'::JSON      | [1.50,"-inf","\\u00E9\\/"]
            concat(chr(8), chr(127), chr(155), 'é')    | "\\u0008\\u007f\\u009bé"
            (1, MAP {[2]: NULL})                       | [1,{"[2]":null}]
            """)
    void jsonKeepsTypesAndNesting(String expression, String json) {
        assertThat(output("jsonl", "SELECT " + expression + " AS v")).isEqualTo("{\"v\":" + json + "}\n");
    }

    @Test
    void jsonLosesNoColumnToARepeatedName() {
        assertThat(output("jsonl", "SELECT 1 AS a, 2 AS a, 3 AS a_1")).isEqualTo("{\"a\":1,\"a_2\":2,\"a_1\":3}\n");
    }

    @ParameterizedTest
    @EnumSource
    void noValueOrNameCanDriveATerminal(OutputFormat format) {
        Run run = Run.in(folder)
                .onTerminal(80)
                .run("--format=" + format, "-c", "SELECT chr(27) || chr(155) || chr(13) AS \"\033\"");

        assertThat(run.out()).isNotEmpty().doesNotContain("\033", "\233", "\r");
    }

    @Test
    void dataInAPipeIsExact() {
        assertThat(output("csv", "SELECT chr(27) AS a")).isEqualTo("a\n\033\n");
    }

    @Test
    void onlyATerminalCutsValuesAndNeverNumbers() {
        String sql = "SELECT repeat('x', 300) AS a, 123456789012345678 AS b";

        assertThat(Run.in(folder).onTerminal(40).run("-c", sql).out())
                .contains("│ xxxxxxxxxxxxxx… │ 123456789012345678 │");
        assertThat(output("table", sql)).contains("x".repeat(300));
    }

    @Test
    void aLongTableKeepsEveryRow() {
        assertThat(output("table", "SELECT repeat('x', i // 100) || '.' FROM range(2500) r(i)"))
                .hasLineCount(2505)
                .endsWith("2500 rows\n");
    }

    private String output(String format, String sql) {
        Run run = Run.in(folder).run("--format", format, "-c", sql);
        assertThat(run.err()).isEmpty();
        return run.out();
    }
}
