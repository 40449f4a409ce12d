package dev.growler.jdbc.value;

import dev.growler.executor.result.DataType;
import dev.growler.executor.result.StructValue;
import dev.growler.executor.result.TypeKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The two forms in which lists, structs and maps reach the user. Other values pass through unchanged. */
public final class NestedValues {
    private static final DataType ANY = DataType.named("VARIANT");

    private NestedValues() {}

    /** JDBC's form: {@link java.sql.Array}, {@link java.sql.Struct} and {@link Map}. */
    public static @Nullable Object toJdbc(@Nullable Object value, DataType type) {
        // Asking the type first spares every plain value the tests against interfaces, which are slow when they fail.
        if (type.children().isEmpty()
                && type.kind() != TypeKind.STRUCT
                && type.kind().valueClass() != Object.class) {
            return value;
        }
        if (value instanceof StructValue struct) {
            return new GrowlerStruct(type, struct);
        }
        if (value instanceof List<?> list) {
            return new GrowlerArray(childType(type, 0), list);
        }
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            map.forEach(
                    (key, entry) -> entries.put(toJdbc(key, childType(type, 0)), toJdbc(entry, childType(type, 1))));
            return entries;
        }
        return value;
    }

    /** The plain form: lists and maps at every depth, with a struct as a map from its fields' names. */
    static @Nullable Object toCollections(@Nullable Object value) {
        if (value instanceof StructValue struct) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            for (int i = 0; i < struct.names().size(); i++) {
                fields.put(struct.names().get(i), toCollections(struct.values().get(i)));
            }
            return fields;
        }
        if (value instanceof List<?> list) {
            List<@Nullable Object> elements = new ArrayList<>(list.size());
            list.forEach(element -> elements.add(toCollections(element)));
            return elements;
        }
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            map.forEach((key, entry) -> entries.put(toCollections(key), toCollections(entry)));
            return entries;
        }
        return value;
    }

    /** Inside a VARIANT or a UNION, only the value knows its type. */
    static DataType childType(DataType parent, int index) {
        boolean declared =
                parent.kind() != TypeKind.UNION && index < parent.children().size();
        return declared ? parent.children().get(index).type() : ANY;
    }
}
