package dev.growler.parser.grammar;

import dev.growler.common.GrowlerException;
import dev.growler.parser.syntax.Refusal;
import dev.growler.parser.syntax.TokenCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Words the error for a token that no production takes. */
final class Mismatch {
    private static final String NO_CONSTRAINTS = "Iceberg tables have only NOT NULL and PRIMARY KEY";

    /** Clauses of other dialects, which deserve better than a syntax error. */
    private static final List<Refusal> CLAUSES = List.of(
            Refusal.of("RETURNING").advising("query the table afterwards"),
            Refusal.of("ON CONFLICT").advising("use MERGE"),
            Refusal.of("UNIQUE|CHECK|REFERENCES|FOREIGN KEY").advising(NO_CONSTRAINTS),
            Refusal.of("GENERATED|AUTO_INCREMENT").advising("Iceberg tables have no computed columns"),
            Refusal.of("COLLATE").advising("Iceberg compares text by its bytes; use COLLATE in queries"),
            Refusal.of("CLUSTERED BY|CLUSTER BY").advising("use PARTITIONED BY (bucket(n, column)) or SORTED BY"),
            Refusal.of("DISTRIBUTED BY").advising("rows are always grouped by partition before they are written"),
            Refusal.of("RESTRICT|CASCADE").advising("only DROP SCHEMA, DROP TABLE and DROP VIEW take it"),
            Refusal.of("ISOLATION LEVEL").advising("a transaction always keeps one snapshot of each table"),
            Refusal.of("WITH NO DATA").advising("end the query with LIMIT 0"));

    /** The keywords that mean little without those that must follow. */
    private static final Map<String, String> PHRASES = Map.of(
            "PARTITIONED", "PARTITIONED BY",
            "SORTED", "SORTED BY",
            "ORDERED", "ORDERED BY",
            "IDENTIFIER", "IDENTIFIER FIELDS",
            "PRIMARY", "PRIMARY KEY",
            "DO", "DO NOTHING");

    private Mismatch() {}

    static GrowlerException explain(ParseException mismatch, TokenCursor culprit) {
        return Refusal.find(CLAUSES, culprit.tokens(), culprit.index())
                .orElseGet(() -> culprit.expected(either(expected(mismatch))));
    }

    private static List<String> expected(ParseException mismatch) {
        var tokens = new TreeSet<String>();
        boolean mayEnd = false;
        for (int[] sequence : mismatch.expectedTokenSequences) {
            if (sequence[0] == GrowlerParserConstants.EOF) {
                mayEnd = true;
            } else {
                tokens.add(describe(mismatch.tokenImage[sequence[0]]));
            }
        }
        var expected = new ArrayList<>(tokens);
        if (mayEnd) {
            expected.add("the end of the statement");
        }
        return expected;
    }

    /** JavaCC quotes every token; only symbols need that. */
    private static String describe(String image) {
        String text = image.substring(1, image.length() - 1);
        return Character.isLetter(text.charAt(0)) ? PHRASES.getOrDefault(text, text) : image;
    }

    private static String either(List<String> choices) {
        int last = choices.size() - 1;
        return last == 0 ? choices.get(0) : String.join(", ", choices.subList(0, last)) + " or " + choices.get(last);
    }
}
