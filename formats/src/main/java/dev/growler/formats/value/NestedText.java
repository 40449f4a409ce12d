package dev.growler.formats.value;

import java.util.ArrayList;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reads a list, a struct or a map as DuckDB prints it, and so as Growler's own CSV has it: {@code [a, 'b,c', NULL]},
 * <code>{'id': 1}</code> or <code>{key=value}</code>. JSON is not such a text wherever the two would differ.
 */
public final class NestedText {
    /** DuckDB quotes a value that holds any of these. */
    private static final String PUNCTUATION = "[]{},:='\"";

    private static final Pattern LITERAL = Pattern.compile("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

    private final String text;
    private int position;
    private boolean isBroken;

    private NestedText(String text) {
        this.text = text;
    }

    public static Optional<RawValue> parse(String text) {
        if (!text.startsWith("[") && !text.startsWith("{")) {
            return Optional.empty();
        }
        var reader = new NestedText(text);
        RawValue value = reader.value(0);
        return reader.isBroken || reader.position < text.length() ? Optional.empty() : Optional.of(value);
    }

    private RawValue value(int depth) {
        isBroken |= depth >= Limits.DEPTH;
        if (skip('[')) {
            var items = new ArrayList<RawValue>();
            members(']', () -> items.add(value(depth + 1)));
            return new RawValue.Items(items);
        } else if (skip('{')) {
            var names = new ArrayList<String>();
            var values = new ArrayList<RawValue>();
            members('}', () -> {
                names.add(skip('\'') ? quoted() : bare());
                isBroken |= !skip(':') && !skip('=');
                values.add(value(depth + 1));
            });
            return new RawValue.Fields(names, values);
        } else if (skip('\'')) {
            return new RawValue.Scalar(RawValue.Kind.STRING, quoted());
        }
        String word = bare();
        return word.equalsIgnoreCase("NULL")
                ? RawValue.Absent.NULL
                : new RawValue.Scalar(
                        LITERAL.matcher(word).matches() ? RawValue.Kind.LITERAL : RawValue.Kind.STRING, word);
    }

    private void members(char closing, Runnable member) {
        for (int count = 0; !isBroken && !skip(closing); count++) {
            isBroken |= (count > 0 && !skip(',')) || count > Limits.ROW_VALUES;
            member.run();
        }
    }

    private String quoted() {
        var content = new StringBuilder();
        while (position < text.length() && text.charAt(position) != '\'') {
            if (text.charAt(position) == '\\' && position + 1 < text.length()) {
                position++;
                // Python writes lists alike, but means a line break by its own escapes.
                isBroken |= "\\'".indexOf(text.charAt(position)) < 0;
            }
            content.append(text.charAt(position++));
        }
        isBroken |= position++ >= text.length();
        return content.toString();
    }

    private String bare() {
        int start = position;
        while (position < text.length() && PUNCTUATION.indexOf(text.charAt(position)) < 0) {
            position++;
        }
        // DuckDB quotes only for ASCII's spaces, so any other is part of the value.
        String word = text.substring(start, position).replaceAll("^\\s+|(?<!\\s)\\s+$", "");
        isBroken |= word.isEmpty();
        return word;
    }

    /** Moves past the character, and the spaces before it, if it comes next. */
    private boolean skip(char expected) {
        int next = position;
        while (next < text.length() && text.charAt(next) == ' ') {
            next++;
        }
        boolean found = !isBroken && next < text.length() && text.charAt(next) == expected;
        position = found ? next + 1 : position;
        return found;
    }
}
