package dev.growler.parser.grammar;

import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;

/**
 * What Calcite reads in place of a statement. Its lexical rules are not DuckDB's ({@code //} starts a comment), so it
 * sees only plain words and punctuation; every other token is a question mark. The mask is one line of the same length
 * with the same tokens at the same places, so Calcite's columns lead back to the user's text.
 */
final class Mask {
    private Mask() {}

    static String of(Tokens tokens, int start) {
        int origin = tokens.get(start).offset();
        var mask = new StringBuilder();
        for (int index = start; !tokens.endsAt(index); index++) {
            Token token = tokens.get(index);
            padTo(mask, token.offset() - origin);
            mask.append(isPlain(token) ? token.text() : "?");
            padTo(mask, token.end() - origin);
        }
        return mask.toString();
    }

    private static void padTo(StringBuilder mask, int length) {
        while (mask.length() < length) {
            mask.append(' ');
        }
    }

    private static boolean isPlain(Token token) {
        return switch (token.kind()) {
            case WORD -> isAsciiWithoutDollar(token.text());
            case SYMBOL -> token.text().length() == 1 && "(),=*".contains(token.text());
            default -> false;
        };
    }

    private static boolean isAsciiWithoutDollar(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (word.charAt(i) == '$' || word.charAt(i) > 'z') {
                return false;
            }
        }
        return true;
    }
}
