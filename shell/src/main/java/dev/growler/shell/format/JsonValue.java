package dev.growler.shell.format;

import dev.growler.shell.format.ValueType.Scalar;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a value's text, such as <code>{'a': [1, NULL]}</code>, into JSON. Starting from the text keeps dates, blobs
 * and intervals spelled alike at every depth and in every format.
 */
final class JsonValue {
    private final StringBuilder json;
    private final String text;
    private int position;

    private JsonValue(StringBuilder json, String text) {
        this.json = json;
        this.text = text;
    }

    static void append(StringBuilder json, ValueType type, @Nullable String text) {
        if (text == null) {
            json.append("null");
        } else if (type instanceof Scalar scalar) {
            switch (scalar) {
                case NUMBER -> Json.number(json, text);
                case BOOLEAN -> json.append(text);
                case JSON -> Json.document(json, text);
                case TEXT -> Json.string(json, text);
            }
        } else {
            new JsonValue(json, text).whole(type);
        }
    }

    /** A text that is not laid out as its type says is kept as a string, so that nothing is lost. */
    private void whole(ValueType type) {
        int start = json.length();
        try {
            value(type);
            require(position == text.length());
        } catch (UnknownLayout e) {
            json.setLength(start);
            Json.string(json, text);
        }
    }

    private void value(ValueType type) {
        if (type instanceof Scalar) {
            append(json, type, scalar());
        } else if (skip("NULL")) {
            json.append("null");
        } else if (type instanceof ValueType.ListOf list) {
            members("[]", "[]", index -> element(list.element()));
        } else if (type instanceof ValueType.MapOf map) {
            members("{}", "{}", index -> entry(map.key(), "=", map.value()));
        } else if (type instanceof ValueType.StructOf tuple && at('(')) {
            members("()", "[]", index -> value(field(tuple, index)));
        } else if (type instanceof ValueType.StructOf struct) {
            members("{}", "{}", index -> entry(Scalar.TEXT, ": ", field(struct, index)));
        }
    }

    /** Only in a list does JSON stand unquoted. */
    private void element(ValueType type) {
        if (type == Scalar.JSON && !at('\'')) {
            append(json, type, bareDocument());
        } else {
            value(type);
        }
    }

    private void members(String brackets, String jsonBrackets, IntConsumer member) {
        require(skip(brackets.substring(0, 1)));
        json.append(jsonBrackets.charAt(0));
        String closing = brackets.substring(1);
        // A tuple of one ends with a comma.
        for (int index = 0; !skip(closing) && !skip("," + closing); index++) {
            if (index > 0) {
                require(skip(", "));
                json.append(',');
            }
            member.accept(index);
        }
        json.append(jsonBrackets.charAt(1));
    }

    private void entry(ValueType keyType, String separator, ValueType valueType) {
        Json.string(json, keyType instanceof Scalar ? String.valueOf(scalar()) : nestedKey(keyType));
        require(skip(separator));
        json.append(':');
        value(valueType);
    }

    /** JSON's keys are strings, so a nested key stays as its text. */
    private String nestedKey(ValueType type) {
        int start = position;
        int written = json.length();
        value(type);
        json.setLength(written);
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
