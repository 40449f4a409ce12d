package dev.growler.catalog.types;

import dev.growler.common.Sql;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Finds a field by its id. Iceberg's dotted names cannot tell the field {@code a.b} from a column called "a.b". */
public final class FieldPaths {
    private FieldPaths() {}

    /** The fields from a column down to the one with this id; empty if the type has none. */
    public static List<Types.NestedField> of(Type.NestedType type, int id) {
        for (Types.NestedField field : type.fields()) {
            List<Types.NestedField> rest =
                    field.type().isNestedType() ? of(field.type().asNestedType(), id) : List.of();
            if (field.fieldId() == id || !rest.isEmpty()) {
                return Stream.concat(Stream.of(field), rest.stream()).toList();
            }
        }
        return List.of();
    }

    /** An expression for a field that lies in structs only, given the one for its column. */
    public static Sql extract(Sql column, List<Types.NestedField> path) {
        Sql value = column;
        for (Types.NestedField field : path.subList(1, path.size())) {
            value = Sql.of("struct_extract(?, ?)", value, Sql.string(field.name()));
        }
        return value;
    }
}
