package dev.growler.parser.syntax;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.lexer.Token;

/** The two shapes of the parser's messages. Each is one line; callers add the line and column. */
public final class SyntaxErrors {
    private static final int LONGEST_EXCERPT = 40;

    private SyntaxErrors() {}

    public static GrowlerException syntax(Token culprit, String problem) {
        String place = culprit.text().isEmpty() ? "the end of the statement" : excerpt(culprit.text());
        return new GrowlerException(SqlState.SYNTAX_ERROR, "Syntax error at " + place + ": " + problem)
                .at(culprit.offset());
    }

    public static GrowlerException notSupported(String what, String advice, int offset) {
        String message = what + " is not supported" + (advice.isEmpty() ? "" : ": " + advice);
        return new GrowlerException(SqlState.NOT_SUPPORTED, message).at(offset);
    }

    private static String excerpt(String text) {
        String line = text.lines().findFirst().orElse("");
        int characters = Math.min(LONGEST_EXCERPT, line.codePointCount(0, line.length()));
        String start = line.substring(0, line.offsetByCodePoints(0, characters));
        String shown = start.length() < text.length() ? start + "..." : start;
        return text.startsWith("\"") || text.startsWith("'") ? shown : '"' + shown + '"';
    }
}
