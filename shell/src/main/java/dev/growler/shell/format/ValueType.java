package dev.growler.shell.format;

import dev.growler.executor.result.DataType;
import dev.growler.executor.result.TypeKind;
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

    static ValueType of(DataType type) {
        if (isAmbiguous(type)) {
            return Scalar.TEXT;
        }
        List<ValueType> members =
                type.children().stream().map(child -> of(child.type())).toList();
        boolean isNumber = Number.class.isAssignableFrom(type.kind().valueClass())
                || type.name().equals("BIGNUM");
        return switch (type.kind()) {
            case LIST -> members.isEmpty() ? Scalar.TEXT : new ListOf(members.get(0));
            case MAP -> members.isEmpty() ? Scalar.TEXT : new MapOf(members.get(0), members.get(1));
            case STRUCT -> new StructOf(members);
            case BOOLEAN -> Scalar.BOOLEAN;
            case JSON -> Scalar.JSON;
            default -> isNumber ? Scalar.NUMBER : Scalar.TEXT;
        };
    }

    /** The text of a union or a variant is never quoted, so a value that holds one cannot be taken apart. */
    private static boolean isAmbiguous(DataType type) {
        return type.kind() == TypeKind.UNION
                || type.kind() == TypeKind.VARIANT
                || type.children().stream().anyMatch(child -> isAmbiguous(child.type()));
    }
}
