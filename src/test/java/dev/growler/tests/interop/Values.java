package dev.growler.tests.interop;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Array;
import java.sql.SQLException;
import java.sql.Struct;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;

/**
 * Brings the values of JDBC, of Iceberg's records and of a peer's JSON to one form. In JSON, times are Iceberg's
 * numbers, fractions are text, bytes are hex, a struct is a list and a map is a list of pairs.
 */
final class Values {
    private Values() {}

    /** Text that is equal only for equal values. It tells the two zeros apart. */
    static String text(Type type, Object value) {
        if (value == null) {
            return "NULL";
        }
        return switch (type.typeId()) {
            case STRUCT -> {
                List<Types.NestedField> fields = type.asStructType().fields();
                List<?> items = items(value);
                yield IntStream.range(0, fields.size())
                        .mapToObj(i ->
                                fields.get(i).name() + "=" + text(fields.get(i).type(), items.get(i)))
                        .collect(joining(", ", "(", ")"));
            }
            case LIST ->
                items(value).stream()
                        .map(item -> text(type.asListType().elementType(), item))
                        .collect(joining(", ", "[", "]"));
            case MAP ->
                pairs(value)
                        .map(pair -> text(type.asMapType().keyType(), pair.get(0)) + ": "
                                + text(type.asMapType().valueType(), pair.get(1)))
                        .sorted()
                        .collect(joining(", ", "{", "}"));
            case STRING -> "'" + value.toString().replace("'", "''").replace("\0", "'NUL'") + "'";
            default -> json(internal(type, value)).toString();
        };
    }

    /** A primitive value as Iceberg's transforms, bounds and filters hold it. */
    static Object internal(Type type, Object value) {
        if (value == null) {
            return null;
        }
        return switch (type.typeId()) {
            case BOOLEAN -> value;
            case INTEGER, DATE -> Math.toIntExact(number(value));
            case LONG, TIME, TIMESTAMP -> number(value);
            case FLOAT -> Float.valueOf(value.toString());
            case DOUBLE -> Double.valueOf(value.toString());
            case DECIMAL -> new BigDecimal(value.toString());
            case STRING -> value.toString();
            case UUID -> UUID.fromString(value.toString());
            case FIXED, BINARY -> bytes(value);
            default -> throw new IllegalArgumentException("Not a primitive type: " + type);
        };
    }

    static Object json(Object internal) {
        if (internal instanceof ByteBuffer bytes) {
            return HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes));
        }
        boolean plain = internal instanceof Boolean || internal instanceof Integer || internal instanceof Long;
        return plain ? internal : internal.toString();
    }

    private static long number(Object value) {
        if (value instanceof LocalDate date) {
            return date.toEpochDay();
        } else if (value instanceof LocalTime time) {
            return time.toNanoOfDay() / 1000;
        } else if (value instanceof LocalDateTime moment) {
            return number(moment.atOffset(ZoneOffset.UTC));
        } else if (value instanceof OffsetDateTime moment) {
            return moment.toEpochSecond() * 1_000_000 + moment.toLocalTime().toNanoOfDay() / 1000 % 1_000_000;
        }
        return ((Number) value).longValue();
    }

    private static ByteBuffer bytes(Object value) {
        if (value instanceof String hex) {
            return ByteBuffer.wrap(HexFormat.of().parseHex(hex));
        }
        return value instanceof byte[] array ? ByteBuffer.wrap(array) : (ByteBuffer) value;
    }

    private static List<?> items(Object value) {
        try {
            if (value instanceof StructLike struct) {
                return IntStream.range(0, struct.size())
                        .mapToObj(i -> struct.get(i, Object.class))
                        .toList();
            } else if (value instanceof Struct struct) {
                return Arrays.asList(struct.getAttributes());
            } else if (value instanceof Array array) {
                return Arrays.asList((Object[]) array.getArray());
            }
            return (List<?>) value;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Stream<List<?>> pairs(Object value) {
        return value instanceof Map<?, ?> map
                ? map.entrySet().stream().map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                : items(value).stream().map(Values::items);
    }
}
