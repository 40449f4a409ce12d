package dev.growler.parser.syntax;

import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import java.util.Set;

/**
 * Finds where an embedded expression, list of tables or query ends, without understanding it. Each ends before
 * anything that it cannot contain, so that wrapping it in generated SQL never changes what it means.
 */
public final class Fragments {
    private Fragments() {}

    public static Span expression(TokenCursor cursor) {
        Tokens tokens = cursor.tokens();
        int end = cursor.index();
        while (!endsExpression(tokens, end)) {
            end = after(tokens, end);
        }
        return cursor.spanTo(end, "an expression");
    }

    /** One item of a select list, with its alias. */
    public static Span selectItem(TokenCursor cursor) {
        Tokens tokens = cursor.tokens();
        int end = cursor.index();
        while (!tokens.are(end, ",") && !endsClause(tokens, end)) {
            end = after(tokens, end);
        }
        return cursor.spanTo(end, "an expression");
    }

    /** All that is left of the statement. */
    public static Span rest(TokenCursor cursor, String what) {
        return cursor.spanTo(cursor.tokens().end(), what);
    }

    /** What follows FROM in UPDATE, or USING in DELETE. */
    public static Span tables(TokenCursor cursor) {
        Tokens tokens = cursor.tokens();
        int end = cursor.index();
        while (!endsClause(tokens, end)) {
            end = after(tokens, end);
        }
        return cursor.spanTo(end, "a table or a query in brackets");
    }

    /** A query that runs to the end of the statement or of its brackets, or to a clause that belongs to the statement. */
    public static Span query(TokenCursor cursor) {
        Tokens tokens = cursor.tokens();
        if (!QueryStart.startAt(tokens, cursor.index())) {
            throw cursor.expected("a query");
        }
        int end = cursor.index();
        while (!endsQuery(tokens, end)) {
            end = after(tokens, end);
        }
        return cursor.spanTo(end, "a query");
    }

    /** The index after one token, one bracket or one CASE. A word after a dot or AS is never a keyword. */
    static int after(Tokens tokens, int start) {
        int next = start;
        int openCases = 0;
        do {
            if (tokens.are(next, "CASE")) {
                openCases++;
            } else if (tokens.are(next, "END")) {
                openCases--;
            }
            boolean label = (tokens.are(next, ".") || tokens.are(next, "AS"))
                    && tokens.get(next + 1).kind() == Token.Kind.WORD;
            next = label ? next + 2 : tokens.after(next);
        } while (openCases > 0 && !tokens.endsAt(next) && !closesBracket(tokens, next));
        if (openCases > 0) {
            throw SyntaxErrors.syntax(tokens.get(start), "this CASE has no END");
        }
        return next;
    }

    public static boolean endsClause(Tokens tokens, int index) {
        return switch (tokens.keyword(index)) {
            case "WHERE", "HAVING", "QUALIFY", "WINDOW", "ORDER", "LIMIT", "OFFSET", "FETCH", "RETURNING" -> true;
            case "UNION", "INTERSECT", "EXCEPT", "SELECT", "INTO", "CREATE", "WHEN", "THEN" -> true;
            case "GROUP" -> index == 0 || !tokens.are(index - 1, "WITHIN");
            case "FROM" -> index == 0 || !tokens.are(index - 1, "DISTINCT");
            default -> tokens.endsAt(index) || closesBracket(tokens, index);
        };
    }

    private static boolean endsExpression(Tokens tokens, int index) {
        return switch (tokens.keyword(index)) {
            case ",", "AS", "ON", "USING", "TABLE", "PIVOT", "UNPIVOT" -> true;
            case "WITH" -> !tokens.are(index + 1, "TIME", "ZONE");
            case "(" -> followsValue(tokens, index) && tokens.are(index + 1, "SELECT");
            case "VALUES" -> tokens.are(index + 1, "(");
            case "ZORDER" -> tokens.are(index + 1, "BY");
            case "WARN" ->
                tokens.are(0, "ASSERT")
                        && (tokens.endsAt(index + 1) || tokens.are(index + 1, "AS"))
                        && endsOperand(tokens, index - 1);
            case "CASCADE" -> tokens.endsAt(index + 1) && tokens.are(0, "ERASE");
            default -> endsClause(tokens, index);
        };
    }

    private static boolean endsQuery(Tokens tokens, int index) {
        return switch (tokens.keyword(index)) {
            case "RETURNING" -> true;
            case "ON" -> tokens.are(index + 1, "CONFLICT") && startsConflictClause(tokens, index + 2);
            case "WITH" -> tokens.are(index + 1, "NO", "DATA") || endsWithData(tokens, index);
            default -> tokens.endsAt(index) || closesBracket(tokens, index);
        };
    }

    /** After a word, a query in brackets may be an operand, as in {@code IN (…)}. After a value it cannot. */
    private static boolean followsValue(Tokens tokens, int index) {
        return index > 0
                && switch (tokens.get(index - 1).kind()) {
                    case STRING, NUMBER, PARAMETER -> true;
                    default -> closesBracket(tokens, index - 1);
                };
    }

    /** Whether an expression can end with this token, so that a word after it is not its operand. */
    private static boolean endsOperand(Tokens tokens, int index) {
        return tokens.get(index).kind() == Token.Kind.SYMBOL
                ? closesBracket(tokens, index)
                : !Set.of("ASSERT", "AND", "OR", "NOT", "LIKE", "ILIKE", "IN", "FROM", "TO")
                        .contains(tokens.keyword(index));
    }

    private static boolean closesBracket(Tokens tokens, int index) {
        return tokens.are(index, ")") || tokens.are(index, "]") || tokens.are(index, "}");
    }

    /** A join's condition may start with a column named conflict. */
    private static boolean startsConflictClause(Tokens tokens, int index) {
        return tokens.are(index, "(") || tokens.are(index, "DO") || tokens.are(index, "ON", "CONSTRAINT");
    }

    private static boolean endsWithData(Tokens tokens, int index) {
        return tokens.are(index + 1, "DATA") && tokens.endsAt(index + 2);
    }
}
