package dev.growler.parser;

import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.Errors;
import java.util.ArrayDeque;
import java.util.Deque;

/** Checks that a text is one statement whose quotes and brackets close, so that its parts can be wrapped in SQL. */
final class Punctuation {
    private Punctuation() {}

    static void check(Tokens tokens) {
        Deque<Token> open = new ArrayDeque<>();
        int index = 0;
        for (; !tokens.endsAt(index); index++) {
            Token token = tokens.get(index);
            if (token.kind() == Token.Kind.UNTERMINATED) {
                throw Errors.syntax(token, "this " + describeUnterminated(token) + " is never closed");
            }
            if (token.kind() == Token.Kind.SYMBOL) {
                track(token, open);
            }
        }
        if (!open.isEmpty()) {
            throw Errors.syntax(open.element(), "this bracket is never closed");
        }
        while (tokens.are(index, ";")) {
            index++;
        }
        if (!tokens.endsAt(index)) {
            throw Errors.syntax(tokens.get(index), "expected only one statement");
        }
    }

    private static void track(Token symbol, Deque<Token> open) {
        switch (symbol.text()) {
            case "(", "[", "{" -> open.push(symbol);
            case ")", "]", "}" -> {
                if (open.isEmpty()) {
                    throw Errors.syntax(symbol, "no bracket is open");
                }
                String expected = closing(open.pop());
                if (!symbol.is(expected)) {
                    throw Errors.syntax(symbol, "expected \"" + expected + "\"");
                }
            }
            default -> {}
        }
    }

    private static String closing(Token opening) {
        return switch (opening.text()) {
            case "(" -> ")";
            case "[" -> "]";
            default -> "}";
        };
    }

    private static String describeUnterminated(Token token) {
        return switch (token.text().charAt(0)) {
            case '/' -> "comment";
            case '"', '`' -> "quoted name";
            default -> "string";
        };
    }
}
