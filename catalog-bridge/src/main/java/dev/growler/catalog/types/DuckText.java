package dev.growler.catalog.types;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;

/** A simple value as text that DuckDB casts back to it. */
public final class DuckText {
    private DuckText() {}

    /** Takes Iceberg's internal form of the value, or the one that its generic readers give. */
    public static String of(Type type, Object value) {
        return switch (type.typeId()) {
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case FIXED, BINARY ->
                HexFormat.of()
                        .withPrefix("\\x")
                        .withUpperCase()
                        .formatHex(value instanceof byte[] bytes ? bytes : ByteBuffers.toByteArray((ByteBuffer) value));
            case DATE, TIME, TIMESTAMP, TIMESTAMP_NANO ->
                moment(value instanceof Number ? Transforms.identity().toHumanString(type, value) : value.toString());
            default -> value.toString();
        };
    }

    /** DuckDB takes no plus before a year, and no offset after a time without seconds. */
    private static String moment(String iso) {
        return iso.replaceFirst("^\\+", "")
                .replaceFirst("(^|T)(\\d\\d:\\d\\d)(?![:\\d])", "$1$2:00")
                .replace('T', ' ');
    }
}
