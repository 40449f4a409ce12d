package dev.growler.shell.format;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes values as strict JSON on one line. */
final class Json {
    private static final Pattern BARE_WORD =
            Pattern.compile("true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");
    private static final String PUNCTUATION = "{}[],:";

    private static final ObjectWriter WRITER = new ObjectMapper().writer(new ControlEscapes());

    private Json() {}

    static String write(Object value) {
        try {
            return WRITER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Keeps every digit. JSON has no NaN or infinity, so those become strings. */
    static Object number(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        if (text.startsWith(".", start)) {
            return new RawValue(text.replace(".", "0."));
        } else if (start < text.length() && Character.isDigit(text.charAt(start))) {
            return new RawValue(text);
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan", "-nan" -> "NaN";
            case "inf", "infinity" -> "Infinity";
            case "-inf", "-infinity" -> "-Infinity";
            default -> text;
        };
    }

    /** Copies a JSON value of the engine, which may hold line breaks, NaN and trailing commas. */
    static RawValue document(String text) {
        var json = new StringBuilder();
        for (int start = 0; start < text.length(); ) {
            int end = tokenEnd(text, start);
            char first = text.charAt(start);
            if ((first == '}' || first == ']') && !json.isEmpty() && json.charAt(json.length() - 1) == ',') {
                json.setCharAt(json.length() - 1, first);
            } else if (first == '"' || PUNCTUATION.indexOf(first) >= 0) {
                json.append(text, start, end);
            } else if (first > ' ') {
                String word = text.substring(start, end);
                json.append(BARE_WORD.matcher(word).matches() ? word : write(word));
            }
            start = end;
        }
        return new RawValue(json.toString());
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

    /** Escapes every control character, including those beyond ASCII, which can drive a terminal too. */
    private static final class ControlEscapes extends CharacterEscapes {
        private static final long serialVersionUID = 1L;

        @Override
        public int[] getEscapeCodesForAscii() {
            int[] codes = standardAsciiEscapesForJSON();
            Arrays.setAll(codes, c -> Character.isISOControl(c) && "\n\r\t".indexOf(c) < 0 ? ESCAPE_CUSTOM : codes[c]);
            return codes;
        }

        @Override
        public @Nullable SerializedString getEscapeSequence(int c) {
            return Character.isISOControl(c) ? new SerializedString("\\u%04x".formatted(c)) : null;
        }
    }
}
