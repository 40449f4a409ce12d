package dev.growler.parser.lexer;

import dev.growler.parser.lexer.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/** Finds where the statements of a script begin and end. */
public final class Script {
    private Script() {}

    /** Each statement from its first token to its last, without the semicolon. Empty statements are dropped. */
    public static List<Span> split(Span script) {
        var statements = new ArrayList<Span>();
        var lexer = new Lexer(script);
        int start = -1;
        int end = -1;
        for (Token token = lexer.next(); token != null; token = lexer.next()) {
            if (token.is(";")) {
                if (start >= 0) {
                    statements.add(script.slice(start, end));
                }
                start = -1;
            } else if (token.kind() != Kind.COMMENT) {
                start = start < 0 ? token.offset() : start;
                end = token.end();
            }
        }
        if (start >= 0) {
            statements.add(script.slice(start, end));
        }
        return statements;
    }

    /** Whether the text ends with a semicolon that lies outside every string and comment. */
    public static boolean isComplete(String text) {
        var lexer = new Lexer(new Span(text, 0));
        boolean complete = false;
        for (Token token = lexer.next(); token != null; token = lexer.next()) {
            if (token.kind() != Kind.COMMENT) {
                complete = token.is(";");
            }
        }
        return complete;
    }
}
