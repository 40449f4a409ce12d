package dev.growler.parser.lexer;

/** DuckDB's character classes. Whatever lies beyond ASCII is a letter, except for a few spaces. */
final class Characters {
    private static final char BYTE_ORDER_MARK = 0xFEFF;

    private Characters() {}

    static boolean isSpace(char c) {
        return switch (c) {
            case ' ', '\t', '\n', '\r', '\f', 0x0B, 0xA0, 0x202F, 0x205F, 0x2060, 0x3000, BYTE_ORDER_MARK -> true;
            default -> c >= 0x2000 && c <= 0x200F;
        };
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    static boolean isLetter(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c > 0x7F && !isSpace(c));
    }

    /** Folds ASCII alone, so that a name with a dotless i or a long s is never taken for a keyword. */
    static char toUpperCase(char c) {
        return c >= 'a' && c <= 'z' ? (char) (c - 'a' + 'A') : c;
    }

    static String toUpperCase(String word) {
        char[] letters = word.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = toUpperCase(letters[i]);
        }
        return new String(letters);
    }
}
