package dev.growler.parser;

import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.Phrase;
import dev.growler.parser.syntax.QueryStart;
import dev.growler.parser.syntax.WithClause;
import java.util.Optional;

/**
 * Restates statements as queries, since DuckDB gives a parse tree only for those. The result is parsed and never run.
 * It keeps every part of the statement that can name a relation or call a function.
 */
public final class QueryForms {
    /** The name of the CTE that holds a change or a COPY. */
    public static final String CTE = "_restated";

    private static final Phrase FITS_IN_WITH = Phrase.of("COPY|INSERT|UPDATE|DELETE|TRUNCATE");
    private static final Phrase DEFINITION = Phrase.of(
            "CREATE", "[OR REPLACE]", "[LOCAL]", "[TEMP|TEMPORARY]", "[RECURSIVE]", "TABLE|VIEW|MACRO|FUNCTION|TYPE");

    private static final Phrase CLAUSE = Phrase.of("WHEN", "[NOT]", "MATCHED", "[BY SOURCE|BY TARGET]");
    private static final Phrase ACTION = Phrase.of("THEN", "UPDATE|INSERT|DELETE|DO NOTHING|ERROR");

    private QueryForms() {}

    /** The statement itself if it is a query, or has no such form. A change or a COPY becomes a query's first CTE. */
    public static String of(String statement) {
        var tokens = new Tokens(new Span(statement, 0));
        int start = tokens.are(0, "EXPLAIN") ? ExplainPrefix.at(tokens, 0).statement() : 0;
        int verb = tokens.are(start, "WITH") ? WithClause.at(tokens, start).statement() : start;
        if (FITS_IN_WITH.startsAt(tokens, verb)) {
            return "WITH " + CTE + " AS (" + from(start, tokens, statement) + "\n) SELECT 1";
        } else if (tokens.are(verb, "MERGE", "INTO")) {
            return merge(tokens, start, verb, statement);
        } else if (tokens.are(start, "CALL")) {
            return "FROM " + from(start + 1, tokens, statement);
        } else if (tokens.are(start, "SET", "VARIABLE")) {
            return "SELECT " + from(start + 4, tokens, statement);
        } else if (tokens.are(start, "PRAGMA")) {
            return "SELECT " + from(start + 1, tokens, statement);
        }
        return (DEFINITION.startsAt(tokens, start) ? body(tokens, start, statement) : Optional.<String>empty())
                .orElseGet(() -> from(start, tokens, statement));
    }

    /** The join of a MERGE, and after it the conditions and actions of its WHEN clauses. */
    private static String merge(Tokens tokens, int start, int verb, String statement) {
        int using = find(tokens, verb, Phrase.of("USING"));
        int when = find(tokens, using, CLAUSE);
        if (tokens.endsAt(when) || using < verb + 3 || when < using + 2) {
            return statement;
        }
        var query = new StringBuilder(verb > start ? tokens.span(start, verb).text() : "")
                .append(" FROM ")
                .append(tokens.span(verb + 2, using).text())
                .append(" JOIN ")
                .append(tokens.span(using + 1, when).text());
        int returning = find(tokens, when, Phrase.of("RETURNING"));
        while (when < returning) {
            int condition = CLAUSE.end(tokens, when).orElseThrow();
            int then = find(tokens, condition, ACTION);
            if (then >= returning) {
                return statement;
            }
            when = Math.min(find(tokens, then, CLAUSE), returning);
            query.append(select(tokens, condition + 1, then)).append(action(tokens, then + 1, when));
        }
        return query.append(select(tokens, returning + 1, tokens.end())).toString();
    }

    /** The expressions of what follows a THEN. */
    private static String action(Tokens tokens, int verb, int end) {
        if (tokens.are(verb, "INSERT")) {
            int values = find(tokens, verb, Phrase.of("VALUES"));
            return values + 1 < end
                    ? "; WITH %s AS (INSERT INTO %1$s %2$s) SELECT 1"
                            .formatted(CTE, tokens.span(values, end).text())
                    : "";
        } else if (tokens.are(verb, "UPDATE", "SET") && !tokens.are(verb + 2, "*")) {
            return "; WITH %s AS (UPDATE %1$s %2$s) SELECT 1"
                    .formatted(CTE, tokens.span(verb + 1, end).text());
        }
        return tokens.are(verb, "ERROR") ? select(tokens, verb + 1, end) : "";
    }

    private static String select(Tokens tokens, int from, int to) {
        return from < to ? "; SELECT " + tokens.span(from, to).text() : "";
    }

    /** The phrase's index outside any brackets, or else that of the end. */
    private static int find(Tokens tokens, int start, Phrase phrase) {
        int index = start;
        while (!tokens.endsAt(index) && !phrase.startsAt(tokens, index)) {
            index = tokens.after(index);
        }
        return index;
    }

    /** What follows the AS of a table, a view or a macro, or the query that gives an enum its values. */
    private static Optional<String> body(Tokens tokens, int start, String statement) {
        int as = find(tokens, start, Phrase.of("AS"));
        if (tokens.endsAt(as)) {
            return Optional.empty();
        }
        int kind = DEFINITION.end(tokens, start).orElseThrow() - 1;
        if (tokens.are(kind, "TABLE") || tokens.are(kind, "VIEW")) {
            return Optional.of(from(as + 1, tokens, statement));
        }
        if (tokens.are(kind, "TYPE")) {
            return Optional.of(from(as + 2, tokens, statement)).filter(values -> QueryStart.startAt(tokens, as + 2));
        }
        return Optional.of(
                tokens.are(as + 1, "TABLE")
                        ? from(as + 2, tokens, statement)
                        : "SELECT " + from(as + 1, tokens, statement));
    }

    private static String from(int index, Tokens tokens, String statement) {
        String rest = statement.substring(tokens.get(index).offset()).stripTrailing();
        return rest.endsWith(";") ? rest.substring(0, rest.length() - 1) : rest;
    }
}
