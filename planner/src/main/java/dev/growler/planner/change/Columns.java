package dev.growler.planner.change;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Finds a table's columns and nested fields by the names that users write. */
public final class Columns {
    private Columns() {}

    public static Optional<Types.NestedField> find(Types.StructType struct, String name) {
        return Names.find(name, struct.fields(), Types.NestedField::name);
    }

    public static Types.NestedField column(Schema schema, Identifier name) {
        return path(schema, new Name(List.of(name.text()), name.offset())).get(0);
    }

    /** The fields from a column down to the named one, through structs only. */
    public static List<Types.NestedField> path(Schema schema, Name name) {
        var path = new ArrayList<Types.NestedField>();
        Type parent = schema.asStruct();
        for (String part : name.parts()) {
            if (!parent.isStructType()) {
                throw unknown(
                        name,
                        ": %s is not a struct"
                                .formatted(path.get(path.size() - 1).name()));
            }
            Types.StructType struct = parent.asStructType();
            Types.NestedField field = find(struct, part)
                    .orElseThrow(() -> unknown(
                            name,
                            Names.suggestion(
                                    part,
                                    struct.fields().stream()
                                            .map(Types.NestedField::name)
                                            .toList())));
            path.add(field);
            parent = field.type();
        }
        return path;
    }

    private static GrowlerException unknown(Name name, String detail) {
        return new GrowlerException(SqlState.UNKNOWN_COLUMN, "The table has no column " + name + detail)
                .at(name.offset());
    }
}
