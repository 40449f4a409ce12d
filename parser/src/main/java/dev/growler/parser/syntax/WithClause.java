package dev.growler.parser.syntax;

import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import java.util.ArrayList;
import java.util.List;

/**
 * The outline of a leading WITH clause, in token indexes. One that is malformed runs to the end of the statement.
 *
 * @param bodies the first token inside the brackets of each definition
 * @param end the index after the last of those brackets
 * @param statement where the statement that the clause belongs to starts
 */
public record WithClause(List<Integer> bodies, int end, int statement) {
    public static WithClause at(Tokens tokens, int start) {
        var bodies = new ArrayList<Integer>();
        int next = start + 1;
        while (!tokens.endsAt(next)) {
            boolean body = tokens.are(next - 1, "AS", "(") || isMaterializedBody(tokens, next);
            if (body) {
                bodies.add(next + 1);
            }
            next = tokens.after(next);
            if (body && !tokens.are(next, ",")) {
                return new WithClause(bodies, next, next);
            }
            if (body && !startsDefinition(tokens, next + 1)) {
                return new WithClause(bodies, next, next + 1);
            }
        }
        return new WithClause(bodies, next, next);
    }

    /**
     * One common table expression.
     *
     * @param text all of it, from its name to its closing bracket
     * @param isInlined whether it says NOT MATERIALIZED
     */
    public record Definition(String name, Span text, Span query, boolean isInlined) {}

    /** The definitions of a clause that {@link #read} has returned. */
    public static List<Definition> definitions(Span clause) {
        var tokens = new Tokens(clause);
        var definitions = new ArrayList<Definition>();
        int name = tokens.are(1, "RECURSIVE") && startsDefinition(tokens, 2) ? 2 : 1;
        for (int body : at(tokens, 0).bodies()) {
            int end = tokens.after(body - 1);
            definitions.add(new Definition(
                    tokens.get(name).value(),
                    tokens.span(name, end),
                    clause.slice(tokens.get(body - 1).end(), tokens.get(end - 1).offset()),
                    tokens.are(body - 3, "NOT", "MATERIALIZED")));
            name = end + 1;
        }
        return definitions;
    }

    /** Moves the cursor to the statement, and returns the clause with its keyword. */
    public static Span read(TokenCursor cursor) {
        WithClause with = at(cursor.tokens(), cursor.index());
        Span text = cursor.spanTo(with.end(), "WITH");
        cursor.accept(",");
        return text;
    }

    private static boolean isMaterializedBody(Tokens tokens, int index) {
        return tokens.are(index - 1, "MATERIALIZED", "(")
                && (tokens.are(index - 2, "AS") || tokens.are(index - 2, "NOT"));
    }

    /** DuckDB allows a comma after the last definition. */
    private static boolean startsDefinition(Tokens tokens, int name) {
        int next = tokens.are(name + 1, "(") ? tokens.after(name + 1) : name + 1;
        return tokens.are(next, "AS") || tokens.are(next, "USING");
    }
}
