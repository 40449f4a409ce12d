package dev.growler.planner.text;

import dev.growler.catalog.types.DuckText;
import dev.growler.common.Sql;
import org.apache.iceberg.types.Type;

/** A value, in Iceberg's internal form, as a user would write it for a column of its type. */
public final class LiteralText {
    private LiteralText() {}

    public static String of(Type type, Object value) {
        return switch (type.typeId()) {
            case BOOLEAN, INTEGER, LONG -> value.toString();
            case DECIMAL -> DuckText.of(type, value);
            // A plain number would be read as a decimal first, and rounded twice.
            case FLOAT, DOUBLE -> value.toString().contains("E") ? value.toString() : value + "E0";
            default -> Sql.string(DuckText.of(type, value)).text();
        };
    }
}
