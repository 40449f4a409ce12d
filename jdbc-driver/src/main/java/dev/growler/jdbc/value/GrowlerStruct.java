package dev.growler.jdbc.value;

import dev.growler.executor.result.DataType;
import dev.growler.executor.result.StructValue;
import dev.growler.jdbc.unsupported.Unsupported;
import java.sql.SQLException;
import java.sql.Struct;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A struct. JDBC gives its fields no names; {@code getObject(column, Map.class)} does. */
public final class GrowlerStruct implements Struct {
    private final DataType type;
    private final StructValue struct;

    GrowlerStruct(DataType type, StructValue struct) {
        this.type = type;
        this.struct = struct;
    }

    @Override
    public String getSQLTypeName() {
        return type.name();
    }

    @Override
    public @Nullable Object[] getAttributes() {
        @Nullable Object[] attributes = new Object[struct.values().size()];
        for (int i = 0; i < attributes.length; i++) {
            attributes[i] = NestedValues.toJdbc(struct.values().get(i), NestedValues.childType(type, i));
        }
        return attributes;
    }

    @Override
    public Object[] getAttributes(@Nullable Map<String, Class<?>> typeMap) throws SQLException {
        if (typeMap != null && !typeMap.isEmpty()) {
            throw Unsupported.feature("Struct.getAttributes with a type map");
        }
        return getAttributes();
    }

    @Override
    public String toString() {
        return String.valueOf(NestedValues.toCollections(struct));
    }
}
