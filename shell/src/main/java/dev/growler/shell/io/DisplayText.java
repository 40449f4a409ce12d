package dev.growler.shell.io;

import org.jline.utils.WCWidth;

/** Text as a terminal shows it.  */
public final class DisplayText {
    public static final String ELLIPSIS = "…";

    private DisplayText() {}

    /** Spells out each character that could move the cursor, start an escape sequence or reorder the line. */
    public static String harmless(String text) {
        return harmless(text, "");
    }

    /** Like {@link #harmless}, but line breaks and tabs stay. */
    public static String harmlessLayout(String text) {
        return harmless(text, "\n\t");
    }

    private static String harmless(String text, String kept) {
        StringBuilder safe = null;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (isHarmful(c) && kept.indexOf(c) < 0) {
                safe = safe == null ? new StringBuilder(text.substring(0, i)) : safe;
                safe.append(spell(c));
            } else if (safe != null) {
                safe.append(c);
            }
        }
        return safe == null ? text : safe.toString();
    }

    /** The cells that a harmless text takes. */
    public static int width(String text) {
        int width = 0;
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            width += width(text.codePointAt(i));
        }
        return width;
    }

    /** The text if it fits, and otherwise its start and an ellipsis. */
    public static String cut(String text, int cells) {
        if (width(text) <= cells) {
            return text;
        }
        int end = 0;
        for (int used = width(text.codePointAt(0)); used < cells; used += width(text.codePointAt(end))) {
            end = text.offsetByCodePoints(end, 1);
        }
        return text.substring(0, end) + ELLIPSIS;
    }

    /** Latin text does without JLine, so that most scripts do not load it. */
    private static int width(int codePoint) {
        return codePoint < 0x300 ? 1 : WCWidth.wcwidth(codePoint);
    }

    private static boolean isHarmful(char c) {
        boolean separatorOrDirection = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
        return Character.isISOControl(c) || separatorOrDirection;
    }

    private static String spell(char c) {
        return switch (c) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> c <= 0xFF ? "\\x%02X".formatted((int) c) : "\\u%04X".formatted((int) c);
        };
    }
}
