package dev.growler.executor.result;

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
        return DataTypeParser.parse(name);
    }
}
