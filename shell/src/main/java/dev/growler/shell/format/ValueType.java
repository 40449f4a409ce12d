package dev.growler.shell.format;

import java.util.List;

/** As much of a SQL type as the formats need. */
sealed interface ValueType {
    enum Scalar implements ValueType {
        NUMBER,
        BOOLEAN,
        JSON,
        TEXT
    }

    record ListOf(ValueType element) implements ValueType {}

    record MapOf(ValueType key, ValueType value) implements ValueType {}

    /** A struct, or a tuple if the fields have no names. The value's text repeats the names. */
    record StructOf(List<ValueType> fields) implements ValueType {}
}
