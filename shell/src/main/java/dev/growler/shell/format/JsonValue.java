package dev.growler.shell.format;

import dev.growler.shell.format.ValueType.Scalar;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns a value's text, such as <code>{'a': [1, NULL]}</code>, into the lists, maps and scalars that {@link Json} writes.
 * Starting from the text keeps dates, blobs and intervals spelled alike at every depth and in every format.
 */
final class JsonValue {
    private final String text;
    private int position;

    private JsonValue(String text) {
        this.text = text;
    }

    static @Nullable Object of(ValueType type, @Nullable String text) {
        if (text == null) {
            return null;
        } else if (type instanceof Scalar scalar) {
            return switch (scalar) {
                case NUMBER -> Json.number(text);
                case BOOLEAN -> Boolean.valueOf(text);
                case JSON -> Json.document(text);
                case TEXT -> text;
            };
        }
        return new JsonValue(text).whole(type);
    }

    /** A text that is not laid out as its type says is kept as a string, so that nothing is lost. */
    private @Nullable Object whole(ValueType type) {
        try {
            Object value = value(type);
            return position == text.length() ? value : text;
        } catch (UnknownLayout e) {
            return text;
        }
    }

    private @Nullable Object value(ValueType type) {
        if (type instanceof Scalar) {
            return of(type, scalar());
        } else if (skip("NULL")) {
            return null;
        } else if (type instanceof ValueType.ListOf list) {
            return items("[", "]", index -> element(list.element()));
        } else if (type instanceof ValueType.MapOf map) {
            return entries(map.key(), "=", index -> map.value());
        }
        var struct = (ValueType.StructOf) type;
        return at('(')
                ? items("(", ")", index -> value(field(struct, index)))
                : entries(Scalar.TEXT, ": ", index -> field(struct, index));
    }

    /** Only in a list does JSON stand unquoted. */
    private @Nullable Object element(ValueType type) {
        return type == Scalar.JSON && !at('\'') ? of(type, bareDocument()) : value(type);
    }

    private List<@Nullable Object> items(String opening, String closing, IntFunction<@Nullable Object> item) {
        var items = new ArrayList<@Nullable Object>();
        members(opening, closing, index -> items.add(item.apply(index)));
        return items;
    }

    private Map<String, @Nullable Object> entries(
            ValueType keyType, String separator, IntFunction<ValueType> valueType) {
        var entries = new LinkedHashMap<String, @Nullable Object>();
        members("{", "}", index -> {
            String key = keyType instanceof Scalar ? String.valueOf(scalar()) : nestedKey(keyType);
            require(skip(separator) && !entries.containsKey(key));
            entries.put(key, value(valueType.apply(index)));
        });
        return entries;
    }

    private void members(String opening, String closing, IntConsumer member) {
        require(skip(opening));
        // A tuple of one ends with a comma.
        for (int index = 0; !skip(closing) && !skip("," + closing); index++) {
            require(index == 0 || skip(", "));
            member.accept(index);
        }
    }

    /** JSON's keys are strings, so a nested key stays as its text. */
    private String nestedKey(ValueType type) {
        int start = position;
        value(type);
        return text.substring(start, position);
    }

    /** A scalar is quoted if it holds punctuation or could be taken for NULL. */
    private @Nullable String scalar() {
        if (skip("'")) {
            StringBuilder content = new StringBuilder();
            while (!skip("'")) {
                skip("\\");
                require(position < text.length());
                content.append(text.charAt(position++));
            }
            return content.toString();
        }
        int start = position;
        while (position < text.length() && ",=]})".indexOf(text.charAt(position)) < 0) {
            position++;
        }
        return since(start);
    }

    private @Nullable String bareDocument() {
        int start = position;
        for (int depth = 0; position < text.length(); position = Json.tokenEnd(text, position)) {
            if (depth == 0 && (at(',') || at(']'))) {
                break;
            }
            depth += at('{') || at('[') ? 1 : at('}') || at(']') ? -1 : 0;
        }
        return since(start);
    }

    private @Nullable String since(int start) {
        require(position > start);
        String bare = text.substring(start, position);
        return bare.equals("NULL") ? null : bare;
    }

    private static ValueType field(ValueType.StructOf struct, int index) {
        require(index < struct.fields().size());
        return struct.fields().get(index);
    }

    private boolean at(char c) {
        return position < text.length() && text.charAt(position) == c;
    }

    private boolean skip(String expected) {
        boolean found = text.startsWith(expected, position);
        position += found ? expected.length() : 0;
        return found;
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new UnknownLayout();
        }
    }

    private static final class UnknownLayout extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
