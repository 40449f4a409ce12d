package dev.growler.parser.syntax;

import dev.growler.parser.lexer.Tokens;

/** Recognises the start of a query. What follows is DuckDB's business. */
public final class QueryStart {
    private QueryStart() {}

    public static boolean startAt(Tokens tokens, int index) {
        return switch (tokens.keyword(index)) {
            case "SELECT", "FROM", "WITH", "TABLE", "(" -> true;
            case "PIVOT", "PIVOT_WIDER", "UNPIVOT", "PIVOT_LONGER", "SUMMARIZE", "DESCRIBE", "SHOW" -> true;
            // Not reserved, so it may also name a column or a table.
            case "VALUES" -> tokens.are(index + 1, "(");
            default -> false;
        };
    }
}
