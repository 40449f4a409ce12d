package dev.growler.planner.context;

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

    public static Optional<Types.NestedField> find(Type.NestedType parent, String name) {
        return Names.find(name, parent.fields(), Types.NestedField::name);
    }

    public static Types.NestedField column(Schema schema, Identifier name) {
        return path(schema, new Name(List.of(name.text()), name.offset())).get(0);
    }

    /** The fields from a column down to the named one, through structs only. */
    public static List<Types.NestedField> path(Schema schema, Name name) {
        List<Types.NestedField> path = nested(schema, name);
        if (path.subList(0, path.size() - 1).stream()
                .anyMatch(field -> !field.type().isStructType())) {
            throw new GrowlerException(
                            SqlState.INVALID_STATEMENT, "Cannot use " + name + " here: it lies in a list or a map")
                    .at(name.offset());
        }
        return path;
    }

    /** Likewise through lists and maps, whose {@code element} or {@code value} may be left out before a struct's field. */
    public static List<Types.NestedField> nested(Schema schema, Name name) {
        var path = new ArrayList<Types.NestedField>();
        Type parent = schema.asStruct();
        for (String part : name.parts()) {
            if (!parent.isNestedType()) {
                throw unknown(
                        name,
                        ": %s is not a struct"
                                .formatted(path.get(path.size() - 1).name()));
            }
            List<Types.NestedField> fields = parent.asNestedType().fields();
            Types.NestedField item = fields.get(fields.size() - 1);
            if (!parent.isStructType()
                    && find(parent.asNestedType(), part).isEmpty()
                    && item.type().isStructType()) {
                path.add(item);
                parent = item.type();
            }
            Type.NestedType within = parent.asNestedType();
            Types.NestedField field = find(within, part)
                    .orElseThrow(() -> unknown(
                            name,
                            Names.suggestion(
                                    part,
                                    within.fields().stream()
                                            .map(Types.NestedField::name)
                                            .toList())));
            path.add(field);
            parent = field.type();
        }
        return path;
    }

    public static Optional<List<Types.NestedField>> findNested(Schema schema, Name name) {
        try {
            return Optional.of(nested(schema, name));
        } catch (GrowlerException e) {
            return Optional.empty();
        }
    }

    private static GrowlerException unknown(Name name, String detail) {
        return new GrowlerException(SqlState.UNKNOWN_COLUMN, "The table has no column " + name + detail)
                .at(name.offset());
    }
}
