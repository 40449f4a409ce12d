package dev.growler.server.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.server.wire.ByteSink;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's text of an array, such as <code>{1,NULL,"a b"}</code>. */
final class ArrayText {
    private static final int MOST_DIMENSIONS = 6;
    private static final Pattern NEEDS_QUOTES = Pattern.compile("(?is)|null|.*[{},\"\\\\\\s].*");

    private final String text;
    private final Function<String, Object> element;
    private int at;

    private ArrayText(String text, Function<String, Object> element) {
        this.text = text;
        this.element = element;
    }

    static void write(List<?> list, ValueWriter elements, ByteSink out) {
        out.int8('{');
        int start = out.size();
        for (Object value : list) {
            if (out.size() > start) {
                out.int8(',');
            }
            if (value == null) {
                out.text("NULL");
                continue;
            }
            int mark = out.size();
            elements.write(value, out);
            String plain = new String(out.cut(mark), UTF_8);
            out.text(
                    NEEDS_QUOTES.matcher(plain).matches()
                            ? '"' + plain.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
                            : plain);
        }
        out.int8('}');
    }

    /** Each further dimension makes a list of lists. */
    static List<@Nullable Object> read(String text, Function<String, Object> element) {
        var reader = new ArrayText(text.strip(), element);
        List<@Nullable Object> list = reader.list(1);
        if (reader.at < reader.text.length()) {
            throw malformed();
        }
        return list;
    }

    private List<@Nullable Object> list(int depth) {
        if (depth > MOST_DIMENSIONS || !accept('{')) {
            throw malformed();
        }
        List<@Nullable Object> values = new ArrayList<>();
        while (!accept('}')) {
            if (!values.isEmpty() && !accept(',')) {
                throw malformed();
            }
            values.add(peek() == '{' ? list(depth + 1) : value());
        }
        return values;
    }

    private @Nullable Object value() {
        boolean quoted = accept('"');
        boolean escaped = false;
        var value = new StringBuilder();
        for (char next = take(); quoted ? next != '"' : next != ',' && next != '}'; next = take()) {
            escaped |= next == '\\';
            value.append(next == '\\' ? take() : next);
        }
        if (quoted) {
            return element.apply(value.toString());
        }
        at--;
        String bare = escaped ? value.toString() : value.toString().strip();
        if (bare.isEmpty()) {
            throw malformed();
        }
        return !escaped && bare.equalsIgnoreCase("NULL") ? null : element.apply(bare);
    }

    private boolean accept(char wanted) {
        boolean found = peek() == wanted;
        at += found ? 1 : 0;
        return found;
    }

    /** The next character after any spaces. */
    private char peek() {
        char next;
        do {
            next = take();
        } while (Character.isWhitespace(next));
        at--;
        return next;
    }

    private char take() {
        if (at == text.length()) {
            throw malformed();
        }
        return text.charAt(at++);
    }

    private static GrowlerException malformed() {
        return new GrowlerException(SqlState.INVALID_TEXT, "An array must be written as in {1,2} or {\"a\",\"b\"}");
    }
}
