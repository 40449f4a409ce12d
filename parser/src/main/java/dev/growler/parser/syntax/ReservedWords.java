package dev.growler.parser.syntax;

import dev.growler.parser.lexer.Tokens;
import java.util.Set;

/** The words that {@code duckdb_keywords()} lists as reserved. Any other word is a name, whatever Calcite thinks. */
public final class ReservedWords {
    private static final Set<String> WORDS = Set.of("""
            ALL ANALYSE ANALYZE AND ANY ARRAY AS ASC ASYMMETRIC BOTH CASE CAST CHECK COLLATE COLUMN CONSTRAINT \
            CREATE DEFAULT DEFERRABLE DESC DESCRIBE DISTINCT DO ELSE END EXCEPT FALSE FETCH FOR FOREIGN FROM GROUP \
            HAVING IN INITIALLY INTERSECT INTO LAMBDA LATERAL LEADING LIMIT NOT NULL OFFSET ON ONLY OR ORDER PIVOT \
            PIVOT_LONGER PIVOT_WIDER PLACING PRIMARY QUALIFY REFERENCES RETURNING SELECT SHOW SOME SUMMARIZE \
            SYMMETRIC TABLE THEN TO TRAILING TRUE UNION UNIQUE UNPIVOT USING VARIADIC WHEN WHERE WINDOW WITH\
            """.split(" ", -1));

    /** Not reserved, but after a table they go on with the FROM clause. */
    private static final Set<String> AFTER_A_TABLE = Set.of("""
            ANTI ASOF AT CROSS FULL INNER JOIN LEFT MATCH_RECOGNIZE NATURAL POSITIONAL RIGHT SEMI TABLESAMPLE\
            """.split(" ", -1));

    private ReservedWords() {}

    public static boolean isReserved(Tokens tokens, int index) {
        return WORDS.contains(tokens.keyword(index));
    }

    /** Whether the token can start a name. After a dot, reserved words are names too. */
    public static boolean allowsName(Tokens tokens, int index) {
        return tokens.get(index).isName() && !isReserved(tokens, index);
    }

    /** Whether the token, after a table and without AS, is its alias. */
    static boolean allowsBareAlias(Tokens tokens, int index) {
        return allowsName(tokens, index) && !AFTER_A_TABLE.contains(tokens.keyword(index));
    }
}
