package dev.growler.shell.format;

import java.util.Locale;
import java.util.regex.Pattern;

/** Spells strings, numbers and documents as strict JSON on one line. */
final class Json {
    private static final Pattern BARE_WORD =
            Pattern.compile("true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");
    private static final String PUNCTUATION = "{}[],:";

    private Json() {}

    static void string(StringBuilder json, String text) {
        json.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '"', '\\' -> json.append('\\').append(c);
                case '\n' -> json.append("\\n");
                case '\r' -> json.append("\\r");
                case '\t' -> json.append("\\t");
                default -> {
                    if (Character.isISOControl(c)) {
                        json.append("\\u%04x".formatted((int) c));
                    } else {
                        json.append(c);
                    }
                }
            }
        }
        json.append('"');
    }

    /** Keeps every digit. JSON has no NaN or infinity, so those become strings. */
    static void number(StringBuilder json, String text) {
        int start = text.startsWith("-") ? 1 : 0;
        if (text.startsWith(".", start)) {
            json.append(text, 0, start).append('0').append(text, start, text.length());
        } else if (start < text.length() && Character.isDigit(text.charAt(start))) {
            json.append(text);
        } else {
            string(
                    json,
                    switch (text.toLowerCase(Locale.ROOT)) {
                        case "nan", "-nan" -> "NaN";
                        case "inf", "infinity" -> "Infinity";
                        case "-inf", "-infinity" -> "-Infinity";
                        default -> text;
                    });
        }
    }

    /** Copies a JSON value of the engine, which may hold line breaks, NaN and trailing commas. */
    static void document(StringBuilder json, String text) {
        for (int start = 0; start < text.length(); ) {
            int end = tokenEnd(text, start);
            char first = text.charAt(start);
            if ((first == '}' || first == ']') && json.charAt(json.length() - 1) == ',') {
                json.setCharAt(json.length() - 1, first);
            } else if (first == '"' || PUNCTUATION.indexOf(first) >= 0) {
                json.append(text, start, end);
            } else if (first > ' ') {
                String word = text.substring(start, end);
                if (BARE_WORD.matcher(word).matches()) {
                    json.append(word);
                } else {
                    string(json, word);
                }
            }
            start = end;
        }
    }

    /** The end of the string, the word or the single other character that starts at an index. */
    static int tokenEnd(String text, int start) {
        int end = start + 1;
        if (text.charAt(start) == '"') {
            while (end < text.length() && text.charAt(end) != '"') {
                end += text.charAt(end) == '\\' ? 2 : 1;
            }
            return Math.min(end + 1, text.length());
        }
        while (isInWord(text.charAt(start)) && end < text.length() && isInWord(text.charAt(end))) {
            end++;
        }
        return end;
    }

    private static boolean isInWord(char c) {
        return c > ' ' && c != '"' && PUNCTUATION.indexOf(c) < 0;
    }
}
