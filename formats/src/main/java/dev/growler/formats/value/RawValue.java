package dev.growler.formats.value;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A value as a file has it, before it has a type. */
public sealed interface RawValue {

    /** What the format says of a piece of text. */
    enum Kind {
        /** Nothing: it may spell anything. */
        CELL,
        /** Likewise, but semicolons hint that the comma is the decimal mark. */
        SEMICOLON_CELL,
        /** A cell that is empty or all spaces on purpose, as in quotes. It is text where text is wanted, and else NULL. */
        BLANK_TEXT,
        /** A cell with the format's own spelling of NULL. Its text is empty. */
        NULL_MARK,
        /** It was quoted as JSON, so it is a number only where one is wanted. */
        STRING,
        /** A sheet stores it as text, so a new column keeps its spelling. */
        TEXT_CELL,
        /** It is a number or a truth value, in JSON's spelling. */
        LITERAL
    }

    enum Absent implements RawValue {
        NULL
    }

    /** A single value.
     *
     * @param number for a number that a sheet shows as a code, such as 001.500, its own digits */
    record Scalar(Kind kind, String text, @Nullable String number) implements RawValue {
        public Scalar(Kind kind, String text) {
            this(kind, text, null);
        }

        /** Without the spaces around it, of whatever kind. */
        public String bare() {
            return Labels.strip(text);
        }
    }

    record Items(List<RawValue> items) implements RawValue {}

    record Fields(List<String> names, List<RawValue> values) implements RawValue {}

    /** A scalar as it was written, and anything else as JSON. */
    default String written() {
        return this instanceof Scalar scalar ? scalar.text() : json();
    }

    default String json() {
        if (this instanceof Scalar scalar) {
            return scalar.kind() == Kind.LITERAL ? scalar.text() : quote(scalar.text());
        } else if (this instanceof Items list) {
            return list.items().stream().map(RawValue::json).collect(Collectors.joining(",", "[", "]"));
        } else if (this instanceof Fields object) {
            return IntStream.range(0, object.names().size())
                    .mapToObj(i -> quote(object.names().get(i)) + ":"
                            + object.values().get(i).json())
                    .collect(Collectors.joining(",", "{", "}"));
        }
        return "null";
    }

    private static String quote(String text) {
        return '"' + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
