package dev.growler.parser.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import java.util.BitSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TablePlacesTest {
    /** Each name that starts with "t" stands for a table, and no other does. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT a, b FROM t1, (t2 JOIN t3 USING (c, d)), LATERAL t4(e, f) ORDER BY g, h",
                "SELECT a IS NOT DISTINCT FROM b, substring(c FROM d), e.from, f UNION DISTINCT FROM t1",
                "FROM t1: t2, t3 AS set, t4 UNION VALUES (a), (b)",
                "DELETE FROM t1 USING (t2 JOIN t3 ON [a, b] = c), t4 RETURNING d, e",
                "INSERT INTO a FROM t1 ON CONFLICT DO UPDATE SET b = c, d = e",
                "FROM (PIVOT t1 ON a, b), t2"
            })
    void findsEachTableAndNoValue(String sql) {
        var tokens = new Tokens(new Span(sql, 0));
        BitSet places = TablePlaces.in(tokens, false);
        for (int i = 0; !tokens.endsAt(i); i++) {
            String word = tokens.get(i).text();
            if (word.matches("[a-z]\\d?")) {
                assertThat(places.get(i)).as(word).isEqualTo(word.startsWith("t"));
            }
        }
    }
}
