package dev.growler.formats.value;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** The names that files give their columns and fields. */
public final class Labels {
    private static final Pattern SPACES = Pattern.compile("[\\h\\v\\x00]+");

    private Labels() {}

    /** Without stray spaces and line breaks. */
    public static String tidy(String label) {
        return Normalizer.normalize(SPACES.matcher(strip(label)).replaceAll(" "), Normalizer.Form.NFC);
    }

    /** The same for all spellings of a name. */
    public static String key(String label) {
        return name(label).toLowerCase(Locale.ROOT);
    }

    /** JSON allows an empty key, and SQL has no empty name. */
    public static String name(String label) {
        String name = tidy(label);
        return name.isEmpty() ? "_" : name;
    }

    public static String strip(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isSpace(text.charAt(start))) {
            start++;
        }
        while (start < end && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    private static boolean isSpace(char c) {
        return c <= ' ' || (c >= '\u00a0' && (Character.isSpaceChar(c) || c == '\ufeff'));
    }
}
