package dev.growler.parser;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.parser.ast.Name;
import dev.growler.parser.lexer.Span;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What can be told about a statement without parsing it. */
class FirstWordsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO s.t VALUES (1) ON CONFLICT DO NOTHING",
                "INSERT OR REPLACE INTO s.t VALUES (1)",
                "WITH x AS (SELECT 1) UPDATE \"s\".t SET a = 1 RETURNING *",
                "/* why */ DELETE FROM s . t",
                "EXPLAIN ANALYZE MERGE INTO s.t USING u USING (id) WHEN MATCHED THEN DELETE",
                "TRUNCATE s.t",
                "DROP TABLE IF EXISTS s.t",
                "DROP VIEW s.t",
                "ALTER TABLE s.t ADD c INT",
                "DESCRIBE s.t",
                "COMMENT ON COLUMN s.t.c IS 'x'",
                "CREATE UNIQUE INDEX i ON s.t (a)",
                "COPY s.t (a) FROM 'x.csv'"
            })
    void findsTheSubject(String sql) {
        assertThat(StatementParser.subject(new Span(sql, 0)).map(Name::parts))
                .hasValueSatisfying(parts -> assertThat(parts).containsExactly("s", "t"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "FROM t", "DESCRIBE SELECT 1", "CREATE TABLE t (a INT)", "COPY t TO 'x'", "DELETE FROM s."})
    void findsNoSubject(String sql) {
        assertThat(StatementParser.subject(new Span(sql, 0))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT 1                           | true  | false
            WITH x AS (SELECT 1) FROM x        | true  | false
            WITH x AS (SELECT 1) DELETE FROM t | false | false
            SHOW TABLES                        | true  | false
            DESCRIBE t                         | true  | false
            EXPLAIN DELETE FROM t              | true  | false
            CREATE TABLE t AS SELECT 1         | false | false
            CREATE TEMP TABLE t AS SELECT 1    | false | true
            SET threads = 1                    | false | true
            SET branch = 'audit'               | false | false
            CALL relocate()                    | true  | false
            CALL pragma_version()              | false | true
            INSTALL httpfs                     | false | false
            """)
    void tellsTheKind(String sql, boolean returnsRows, boolean isNative) {
        assertThat(StatementParser.returnsRows(new Span(sql, 0))).isEqualTo(returnsRows);
        assertThat(StatementParser.isNative(new Span(sql, 0))).isEqualTo(isNative);
    }
}
