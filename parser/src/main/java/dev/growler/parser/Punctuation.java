package dev.growler.parser;

import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.SyntaxErrors;
import java.util.ArrayDeque;
import java.util.Deque;

/** Checks that a text is one statement whose quotes and brackets close, so that its parts can be wrapped in SQL. */
final class Punctuation {
    private Punctuation() {}

    static void check(Tokens tokens) {
        StatementLimits.check(tokens);
        Deque<Token> open = new ArrayDeque<>();
        int index = 0;
        for (; !tokens.endsAt(index); index++) {
            Token token = tokens.get(index);
            if (token.kind() == Token.Kind.UNTERMINATED) {
                throw SyntaxErrors.syntax(token, "this " + describeUnterminated(token) + " is never closed");
            }
            if (token.kind() == Token.Kind.SYMBOL) {
                track(token, open);
            }
            if (!open.isEmpty() && isCopy(tokens, index)) {
                // Only a statement of its own is kept from the warehouse's files, and passed over in a dry run.
                throw SyntaxErrors.notSupported(
                        "COPY inside a query", "make it a statement of its own", token.offset());
            }
        }
        if (!open.isEmpty()) {
            throw SyntaxErrors.syntax(open.element(), "this bracket is never closed");
        }
        while (tokens.are(index, ";")) {
            index++;
        }
        if (!tokens.endsAt(index)) {
            throw SyntaxErrors.syntax(tokens.get(index), "expected only one statement");
        }
    }

    /** DuckDB takes {@code COPY source TO} as the body of a WITH. A column may be called copy, too. */
    private static boolean isCopy(Tokens tokens, int index) {
        if (!tokens.are(index, "COPY") || tokens.are(index + 1, "SIMILAR") || tokens.are(index + 1, "NOT")) {
            return false;
        }
        int next = tokens.after(index + 1);
        while (tokens.are(next, ".")) {
            next += 2;
        }
        return tokens.are(tokens.are(next, "(") ? tokens.after(next) : next, "TO");
    }

    private static void track(Token symbol, Deque<Token> open) {
        switch (symbol.text()) {
            case "(", "[", "{" -> open.push(symbol);
            case ")", "]", "}" -> {
                if (open.isEmpty()) {
                    throw SyntaxErrors.syntax(symbol, "no bracket is open");
                }
                String expected = closing(open.pop());
                if (!symbol.is(expected)) {
                    throw SyntaxErrors.syntax(symbol, "expected \"" + expected + "\"");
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
