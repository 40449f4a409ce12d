package dev.growler.shell.run;

import static dev.growler.shell.io.DisplayText.ELLIPSIS;

import dev.growler.common.Secrets;
import dev.growler.shell.io.DisplayText;

/** The source line around an error, and a caret under the culprit. */
final class ErrorExcerpt {
    private static final int CHARS_BEFORE = 80;
    private static final int CHARS_AFTER = 60;
    private static final String INDENT = "  ";

    private ErrorExcerpt() {}

    static String of(String source, int offset) {
        String text = Secrets.mask(source);
        int start = offset;
        for (int i = 0; i < CHARS_BEFORE && inLine(text, start - 1); i++) {
            start = text.offsetByCodePoints(start, -1);
        }
        int end = offset;
        for (int i = 0; i < CHARS_AFTER && inLine(text, end); i++) {
            end = text.offsetByCodePoints(end, 1);
        }
        String before = INDENT + (inLine(text, start - 1) ? ELLIPSIS : "") + shown(text.substring(start, offset));
        String after = shown(text.substring(offset, end)) + (inLine(text, end) ? ELLIPSIS : "");
        return before + after + "\n" + " ".repeat(DisplayText.width(before)) + "^";
    }

    private static boolean inLine(String text, int index) {
        return index >= 0 && index < text.length() && text.charAt(index) != '\n' && text.charAt(index) != '\r';
    }

    private static String shown(String text) {
        return DisplayText.harmless(text.replace("\t", "    "));
    }
}
