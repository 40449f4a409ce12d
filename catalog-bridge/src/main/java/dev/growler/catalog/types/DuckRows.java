package dev.growler.catalog.types;

import dev.growler.common.Sql;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;

/** Queries with the shape of a schema. */
public final class DuckRows {
    private DuckRows() {}

    public static Sql none(Schema schema) {
        return Sql.of(
                "SELECT ? WHERE false",
                Sql.list(
                        schema.columns(),
                        column -> Sql.of("? AS ?", DuckTypes.cast(Sql.NULL, column.type()), Sql.name(column.name()))));
    }

    /** The type with text in the place of every simple value. */
    public static Sql textual(Type type) {
        return switch (type.typeId()) {
            case LIST -> Sql.of("?[]", textual(type.asListType().elementType()));
            case MAP -> Sql.of("MAP(VARCHAR, ?)", textual(type.asMapType().valueType()));
            case STRUCT ->
                Sql.of(
                        "STRUCT(?)",
                        Sql.list(
                                type.asStructType().fields(),
                                field -> Sql.of("? ?", Sql.name(field.name()), textual(field.type()))));
            default -> Sql.of("VARCHAR");
        };
    }
}
