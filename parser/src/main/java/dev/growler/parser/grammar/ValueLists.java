package dev.growler.parser.grammar;

import dev.growler.parser.ast.Assignment;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.Name;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.SyntaxErrors;
import dev.growler.parser.syntax.TokenCursor;
import java.util.ArrayList;
import java.util.List;

/** What the grammar needs to know about rows of values. */
final class ValueLists {
    private ValueLists() {}

    /** Whether the rest is {@code VALUES (…), …} alone, and not a query that merely starts so. */
    static boolean isBare(TokenCursor cursor) {
        if (!cursor.at("VALUES")) {
            return false;
        }
        Tokens tokens = cursor.tokens();
        int next = cursor.index() + 1;
        while (tokens.are(next, "(")) {
            next = tokens.after(next);
            if (!tokens.are(next, ",")) {
                return !continuesQuery(tokens, next);
            }
            next++;
        }
        return true;
    }

    static void refuseQuery(TokenCursor cursor) {
        if (cursor.at("(") && cursor.tokens().are(cursor.index() + 1, "SELECT")) {
            throw SyntaxErrors.notSupported(
                    "Setting several columns from one query",
                    "set each column on its own",
                    cursor.peek().offset());
        }
    }

    /** Turns {@code (a, b) = (x, y)} into {@code a = x, b = y}. */
    static List<Assignment> pair(List<Name> columns, Insert.Row row, Token start) {
        if (columns.size() != row.values().size()) {
            throw SyntaxErrors.syntax(start, "expected as many values as columns (" + columns.size() + ")");
        }
        var assignments = new ArrayList<Assignment>();
        for (int i = 0; i < columns.size(); i++) {
            assignments.add(new Assignment(columns.get(i), row.values().get(i)));
        }
        return assignments;
    }

    private static boolean continuesQuery(Tokens tokens, int index) {
        return switch (tokens.keyword(index)) {
            case "UNION", "INTERSECT", "EXCEPT", "ORDER", "LIMIT", "OFFSET", "FETCH" -> true;
            default -> false;
        };
    }
}
