package dev.growler.catalog.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.Sql;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * Carries single values between DuckDB and Java without loss, and whatever the time zone. In Java a value has
 * Iceberg's internal form: a date is a number of days, a timestamp one of micro- or nanoseconds.
 */
public final class DuckValues {
    /** A variant without keys whose value is JSON's null. No cast gives one. */
    public static final Sql JSON_NULL = Sql.of("variant_bytes_to_variant(unhex('01000000'))");

    private DuckValues() {}

    /** The value as a variant, computed once. DuckDB's cast alone would make JSON's null SQL's NULL. */
    public static Sql toVariant(Sql value) {
        return Sql.of(
                "list_transform([?], lambda given: CASE WHEN given IS NOT NULL THEN coalesce(CAST(given AS VARIANT), ?) END)[1]",
                value,
                JSON_NULL);
    }

    public static Sql literal(Type type, @Nullable Object value) {
        if (value == null) {
            return DuckTypes.cast(Sql.NULL, type);
        }
        return switch (type.typeId()) {
            case DATE -> Sql.of("(DATE '1970-01-01' + CAST(? AS INTEGER))", number(value));
            case TIME -> DuckTypes.cast(Sql.of("make_timestamp(?)", number(value)), type);
            case TIMESTAMP, TIMESTAMP_NANO -> timestamp(type, number(value));
            case FIXED, BINARY -> Sql.of("unhex(?)", Sql.string(HexFormat.of().formatHex(bytes(value))));
            case DECIMAL -> DuckTypes.cast(Sql.string(((BigDecimal) value).toPlainString()), type);
            default -> DuckTypes.cast(Sql.string(value.toString()), type);
        };
    }

    /** What a new row has in a field that it is given no value for. */
    public static Sql defaultOf(Types.NestedField field) {
        return literal(field.type(), field.type().isPrimitiveType() ? field.writeDefault() : null);
    }

    /** An expression that gives the value as plain ASCII text, which {@link #decode} reads. */
    public static Sql encode(Type type, Sql value) {
        return switch (type.typeId()) {
            case STRING, FIXED, BINARY -> Sql.of("('x' || hex(?))", value);
            default -> Sql.of("CAST(? AS VARCHAR)", internal(type, value));
        };
    }

    public static Object decode(Type type, String text) {
        return switch (type.typeId()) {
            case BOOLEAN -> text.equals("true");
            case INTEGER, DATE -> Integer.valueOf(text);
            case LONG, TIME, TIMESTAMP, TIMESTAMP_NANO -> Long.valueOf(text);
            case FLOAT -> Float.valueOf(javaSpelling(text));
            case DOUBLE -> Double.valueOf(javaSpelling(text));
            case DECIMAL -> new BigDecimal(text).setScale(((Types.DecimalType) type).scale(), RoundingMode.UNNECESSARY);
            case UUID -> UUID.fromString(text);
            case STRING -> new String(HexFormat.of().parseHex(text, 1, text.length()), UTF_8);
            case FIXED, BINARY -> ByteBuffer.wrap(HexFormat.of().parseHex(text, 1, text.length()));
            default -> throw new IllegalArgumentException("Not a primitive type: " + type);
        };
    }

    /** An expression that gives a date, time or timestamp as Iceberg's number, and any other value as it is. */
    public static Sql internal(Type type, Sql value) {
        return switch (type.typeId()) {
            case DATE -> Sql.of("(? - DATE '1970-01-01')", value);
            case TIME, TIMESTAMP -> Sql.of("epoch_us(?)", value);
            case TIMESTAMP_NANO -> Sql.of("epoch_ns(?)", value);
            default -> value;
        };
    }

    /** The timestamp that Iceberg's number stands for. */
    public static Sql timestamp(Type type, Sql number) {
        if (type.typeId() == Type.TypeID.TIMESTAMP) {
            return DuckTypes.isZoned(type)
                    ? Sql.of("make_timestamptz(?)", number)
                    : Sql.of("make_timestamp(?)", number);
        }
        Sql inUtc = Sql.of("make_timestamp_ns(?)", number);
        return DuckTypes.isZoned(type) ? DuckTypes.cast(Sql.of("CAST(? AS VARCHAR) || '+00'", inUtc), type) : inUtc;
    }

    private static Sql number(Object value) {
        return Sql.number(((Number) value).longValue());
    }

    private static byte[] bytes(Object value) {
        return value instanceof byte[] array ? array : ByteBuffers.toByteArray((ByteBuffer) value);
    }

    private static String javaSpelling(String number) {
        return number.endsWith("nan") ? "NaN" : number.replace("inf", "Infinity");
    }
}
