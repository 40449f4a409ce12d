package dev.growler.parser.lexer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** Reads the content of a closed string or quoted name. */
final class Quoting {
    private Quoting() {}

    static String unquote(String text) {
        return switch (text.charAt(0)) {
            case '"' -> inside(text, 1, 1).replace("\"\"", "\"");
            case '`' -> inside(text, 1, 1).replace("``", "`");
            case '\'' -> inside(text, 1, 1).replace("''", "'");
            case '$' -> {
                int delimiter = text.indexOf('$', 1) + 1;
                yield inside(text, delimiter, delimiter);
            }
            default -> unescape(inside(text, 2, 1).getBytes(UTF_8));
        };
    }

    private static String inside(String text, int opening, int closing) {
        return text.substring(opening, text.length() - closing);
    }

    /** Works on bytes because numeric escapes name bytes of UTF-8, not characters. */
    private static String unescape(byte[] text) {
        var content = new ByteArrayOutputStream(text.length);
        int i = 0;
        while (i < text.length) {
            byte next = text[i++];
            if (next == '\'') {
                content.write(text[i++]);
            } else if (next != '\\') {
                content.write(next);
            } else if (isDigit(text, i, 8)) {
                i = writeNumber(text, i, 8, 3, content);
            } else if (text[i] == 'x' && isDigit(text, i + 1, 16)) {
                i = writeNumber(text, i + 1, 16, 2, content);
            } else {
                content.write(escaped(text[i++]));
            }
        }
        return content.toString(UTF_8);
    }

    private static boolean isDigit(byte[] text, int index, int radix) {
        return index < text.length && Character.digit(text[index], radix) >= 0;
    }

    /** Returns the index after the number. */
    private static int writeNumber(byte[] text, int start, int radix, int maxDigits, ByteArrayOutputStream content) {
        int number = 0;
        int end = start;
        while (end < start + maxDigits && isDigit(text, end, radix)) {
            number = number * radix + Character.digit(text[end++], radix);
        }
        content.write(number);
        return end;
    }

    private static int escaped(byte letter) {
        return switch (letter) {
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            default -> letter;
        };
    }
}
