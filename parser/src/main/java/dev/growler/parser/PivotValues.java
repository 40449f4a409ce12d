package dev.growler.parser;

import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.QueryStart;
import java.util.Set;

/**
 * Gives each column of a PIVOT a list of values. Without one, DuckDB makes several statements of the query, and gives no
 * parse tree. Like a {@linkplain QueryForms query form}, the result is never run, and leaves nothing out.
 */
public final class PivotValues {
    private static final Set<String> AFTER_COLUMN = Set.of(",", "USING", "GROUP", "ORDER", "LIMIT", ";");

    private final String query;
    private final Tokens tokens;
    private final StringBuilder text = new StringBuilder();
    private final StringBuilder subqueries = new StringBuilder();
    private int next;

    private PivotValues(String query) {
        this.query = query;
        this.tokens = new Tokens(new Span(query, 0));
    }

    /** A subquery that stood for a list of values follows the query, as a statement of its own. */
    public static String add(String query) {
        var pivots = new PivotValues(query);
        while (!pivots.atEnd()) {
            pivots.copyLevel();
            pivots.copyToken();
        }
        return pivots.text.append(pivots.subqueries).toString();
    }

    /** Copies up to the bracket that closes the present level. */
    private void copyLevel() {
        boolean inPivot = false;
        while (!atLevelsEnd()) {
            inPivot |= tokens.are(next, "PIVOT") || tokens.are(next, "PIVOT_WIDER");
            boolean columnsFollow = inPivot && tokens.are(next, "ON");
            copyItem();
            while (columnsFollow) {
                copyColumn();
                columnsFollow = tokens.are(next, ",");
                if (columnsFollow) {
                    copyToken();
                }
            }
        }
    }

    private void copyColumn() {
        int start = text.length();
        boolean hasValues = false;
        while (!atLevelsEnd() && !AFTER_COLUMN.contains(tokens.keyword(next))) {
            if (tokens.are(next, "ON")) {
                // What came before was a join's condition.
                return;
            }
            boolean isIn = tokens.are(next, "IN");
            hasValues |= isIn;
            copyItem();
            if (isIn && tokens.are(next, "(") && QueryStart.startAt(tokens, next + 1) && !tokens.are(next + 1, "(")) {
                subqueries
                        .append("\n;")
                        .append(add(tokens.span(next, tokens.after(next)).text()));
                text.append("(NULL) ");
                next = tokens.after(next);
            }
        }
        if (!hasValues) {
            text.insert(start, "(").append("\n) IN (NULL) ");
        }
    }

    /** Copies a token and, if it opens a bracket, all up to the closing one. */
    private void copyItem() {
        boolean opens = Set.of("(", "[", "{").contains(tokens.keyword(next));
        copyToken();
        if (opens) {
            copyLevel();
            copyToken();
        }
    }

    /** The blanks and comments after a token go with it. */
    private void copyToken() {
        if (!atEnd()) {
            text.append(query, tokens.get(next).offset(), tokens.get(next + 1).offset());
            next++;
        }
    }

    private boolean atLevelsEnd() {
        return atEnd() || Set.of(")", "]", "}").contains(tokens.keyword(next));
    }

    private boolean atEnd() {
        return tokens.get(next).text().isEmpty();
    }
}
