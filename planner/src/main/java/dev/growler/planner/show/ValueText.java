package dev.growler.planner.show;

import dev.growler.common.Sql;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;

/** A value, in Iceberg's internal form, as a user would write it for a column of its type. */
final class ValueText {
    private ValueText() {}

    static String of(Type type, Object value) {
        return switch (type.typeId()) {
            case BOOLEAN, INTEGER, LONG -> value.toString();
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            // A plain number would be read as a decimal first, and rounded twice.
            case FLOAT, DOUBLE -> value.toString().contains("E") ? value.toString() : value + "E0";
            case FIXED, BINARY ->
                "'"
                        + HexFormat.of()
                                .withPrefix("\\x")
                                .withUpperCase()
                                .formatHex(ByteBuffers.toByteArray((ByteBuffer) value))
                        + "'";
            case DATE, TIME, TIMESTAMP, TIMESTAMP_NANO ->
                "'"
                        + Transforms.identity()
                                .toHumanString(type, value)
                                .replace('T', ' ')
                                .replaceFirst("^\\+", "") + "'";
            default -> Sql.string(value.toString()).text();
        };
    }
}
