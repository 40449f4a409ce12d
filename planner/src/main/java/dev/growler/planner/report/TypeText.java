package dev.growler.planner.report;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A type as a user would declare it. */
public final class TypeText {
    private TypeText() {}

    public static String of(Type type) {
        return switch (type.typeId()) {
            case FIXED -> "FIXED(" + ((Types.FixedType) type).length() + ")";
            case UNKNOWN -> "UNKNOWN";
            case LIST -> {
                Types.ListType list = type.asListType();
                yield list.isElementRequired()
                        ? "ARRAY<" + of(list.elementType()) + " NOT NULL>"
                        : of(list.elementType()) + "[]";
            }
            case MAP -> {
                Types.MapType map = type.asMapType();
                yield "MAP(%s, %s%s)"
                        .formatted(of(map.keyType()), of(map.valueType()), map.isValueRequired() ? " NOT NULL" : "");
            }
            case STRUCT ->
                type.asStructType().fields().stream()
                        .map(TypeText::of)
                        .collect(Collectors.joining(", ", "STRUCT(", ")"));
            default -> DuckTypes.of(type).text();
        };
    }

    /** A column's or a field's whole definition. */
    public static String of(Types.NestedField field) {
        return NameText.of(field.name())
                + " " + of(field.type())
                + (field.isRequired() ? " NOT NULL" : "")
                + (field.writeDefault() == null ? "" : " DEFAULT " + LiteralText.of(field.type(), field.writeDefault()))
                + (field.doc() == null ? "" : " COMMENT " + Sql.string(field.doc()));
    }
}
