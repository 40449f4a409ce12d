package dev.growler.planner.rules;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.planner.text.NameText;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A type as a user would declare it. */
public final class TypeText {
    private TypeText() {}

    public static String of(Type type) {
        return of(type, TableRules.NONE);
    }

    /** The type of a field, with the types that were declared for it and its parts. */
    public static String of(Types.NestedField field, TableRules rules) {
        return rules.declaredType(field).map(DeclaredType::text).orElseGet(() -> of(field.type(), rules));
    }

    private static String of(Type type, TableRules rules) {
        return switch (type.typeId()) {
            case FIXED -> "FIXED(" + ((Types.FixedType) type).length() + ")";
            case UNKNOWN -> "UNKNOWN";
            case LIST -> {
                Types.ListType list = type.asListType();
                yield list.isElementRequired()
                        ? "ARRAY<" + of(list.fields().get(0), rules) + " NOT NULL>"
                        : of(list.fields().get(0), rules) + "[]";
            }
            case MAP -> {
                Types.MapType map = type.asMapType();
                yield "MAP(%s, %s%s)"
                        .formatted(
                                of(map.fields().get(0), rules),
                                of(map.fields().get(1), rules),
                                map.isValueRequired() ? " NOT NULL" : "");
            }
            case STRUCT ->
                type.asStructType().fields().stream()
                        .map(field -> definition(field, rules))
                        .collect(Collectors.joining(", ", "STRUCT(", ")"));
            default -> DuckTypes.of(type).text();
        };
    }

    /** A column's or a field's whole definition. */
    public static String definition(Types.NestedField field, TableRules rules) {
        return NameText.of(field.name()) + " " + of(field, rules) + (field.isRequired() ? " NOT NULL" : "")
                + rules.generationClause(field)
                        .or(() -> rules.defaultText(field).map(value -> "DEFAULT " + value))
                        .map(clause -> " " + clause)
                        .orElse("")
                + (field.doc() == null ? "" : " COMMENT " + Sql.string(field.doc()));
    }
}
