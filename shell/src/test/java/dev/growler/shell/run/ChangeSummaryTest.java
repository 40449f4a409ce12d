package dev.growler.shell.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.parser.lexer.Span;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangeSummaryTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            insert into t values (1)                        | 1 | 1 row inserted
            UPDATE t SET a = 1                              | 0 | 0 rows updated
            WITH s(a) AS (SELECT (1)) DELETE FROM t USING s | 2 | 2 rows deleted
            CREATE TABLE t AS FROM s                        | 3 | 3 rows written
            CREATE TABLE t (a INT)                          | 0 |
            """)
    void wordsTheCountAfterTheVerb(String sql, long count, String summary) {
        assertThat(ChangeSummary.of(new Span(sql, 0), count).orElse(null)).isEqualTo(summary);
    }
}
