package dev.growler.executor.result;

import dev.growler.common.GrowlerException;
import dev.growler.parser.ast.ColumnDefinition;
import dev.growler.parser.ast.TypeName;
import dev.growler.parser.syntax.TypeParser;
import java.util.ArrayList;
import java.util.List;

/**
 * One of DuckDB's types.
 *
 * @param name the whole type as DuckDB spells it, such as {@code STRUCT(a DECIMAL(9,2))[]}
 * @param precision a decimal's digits, otherwise 0
 * @param scale a decimal's digits after the point, otherwise 0
 * @param children a list's element, a map's key and value, a struct's fields or a union's members
 */
public record DataType(TypeKind kind, String name, int precision, int scale, List<Column> children) {
    public DataType {
        children = List.copyOf(children);
    }

    /** Reads a name that DuckDB printed. One that is not known here is of kind {@link TypeKind#OTHER}. */
    public static DataType named(String name) {
        try {
            return name.contains("(") || name.contains("[")
                    ? of(TypeParser.readOfResult(name), name, name.length())
                    : new DataType(TypeKind.named(name), name, 0, 0, List.of());
        } catch (GrowlerException e) {
            return new DataType(TypeKind.OTHER, name, 0, 0, List.of());
        }
    }

    /** The type that the text spells from its own offset up to the end. */
    private static DataType of(TypeName type, String text, int end) {
        String name = text.substring(type.offset(), end).strip();
        TypeKind kind = TypeKind.named(name.endsWith(")") ? name.substring(0, name.indexOf('(')) : name);
        var children = new ArrayList<Column>();
        if (type instanceof TypeName.ListOf list && name.endsWith("]")) {
            kind = TypeKind.LIST;
            children.add(new Column("element", of(list.element(), text, text.lastIndexOf('[', end - 1))));
        } else if (type instanceof TypeName.MapOf map && kind == TypeKind.MAP) {
            children.add(new Column(
                    "key", of(map.key(), text, text.lastIndexOf(',', map.value().offset()))));
            children.add(new Column("value", of(map.value(), text, text.lastIndexOf(')', end - 1))));
        } else if (type instanceof TypeName.StructOf struct && kind != TypeKind.OTHER) {
            List<ColumnDefinition> fields = struct.fields();
            for (int i = 0; i < fields.size(); i++) {
                String label = name.startsWith("TUPLE")
                        ? StructValue.positionalName(i)
                        : fields.get(i).name().text();
                int stop = i + 1 < fields.size()
                        ? text.lastIndexOf(',', fields.get(i + 1).name().offset())
                        : text.lastIndexOf(')', end - 1);
                children.add(new Column(label, of(fields.get(i).type(), text, stop)));
            }
        } else if (type instanceof TypeName.Simple simple
                && kind == TypeKind.DECIMAL
                && simple.arguments().size() == 2) {
            return new DataType(
                    kind, name, simple.arguments().get(0), simple.arguments().get(1), children);
        }
        return new DataType(kind, name, 0, 0, children);
    }
}
