package dev.growler.server.types;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.server.wire.ByteSource;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's binary forms of values. */
final class BinaryValues {
    private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);
    private static final long EPOCH_DAY = EPOCH.toLocalDate().toEpochDay();
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final int MOST_DIMENSIONS = 6;

    private BinaryValues() {}

    static ValueWriter writer(WireType type) {
        return switch (type) {
            case BOOL -> (value, out) -> out.int8((Boolean) value ? 1 : 0);
            case INT2 -> (value, out) -> out.int16(((Number) value).intValue());
            case INT4, OID -> (value, out) -> out.int32(((Number) value).intValue());
            case INT2VECTOR -> array(WireType.INT2, writer(WireType.INT2));
            case INT8 -> (value, out) -> out.int64((Long) value);
            case NUMERIC ->
                (value, out) -> BinaryNumeric.write(
                        value instanceof BigDecimal decimal ? decimal : new BigDecimal((BigInteger) value), out);
            case FLOAT4 -> (value, out) -> out.int32(Float.floatToIntBits((Float) value));
            case FLOAT8 -> (value, out) -> out.int64(Double.doubleToLongBits((Double) value));
            case BYTEA -> (value, out) -> out.bytes((byte[]) value);
            case UUID ->
                (value, out) -> out.int64(((UUID) value).getMostSignificantBits())
                        .int64(((UUID) value).getLeastSignificantBits());
            case DATE -> (value, out) -> out.int32(days((LocalDate) value));
            case TIME -> (value, out) -> out.int64(micros((LocalTime) value));
            case TIMETZ ->
                (value, out) -> out.int64(micros(((OffsetTime) value).toLocalTime()))
                        .int32(-((OffsetTime) value).getOffset().getTotalSeconds());
            case TIMESTAMP -> (value, out) -> out.int64(micros((LocalDateTime) value, ZoneOffset.UTC));
            case TIMESTAMPTZ ->
                (value, out) -> out.int64(
                        micros(((OffsetDateTime) value).toLocalDateTime(), ((OffsetDateTime) value).getOffset()));
            case INTERVAL ->
                (value, out) -> {
                    IntervalValue interval = IntervalValue.parse((String) value);
                    out.int64(interval.micros()).int32(interval.days()).int32(interval.months());
                };
            case CHAR, NAME, TEXT, BPCHAR, VARCHAR, JSON, JSONB -> TextValues.writer(type);
        };
    }

    static ValueWriter array(WireType type, ValueWriter elements) {
        return (value, out) -> {
            List<?> list = (List<?>) value;
            out.int32(list.isEmpty() ? 0 : 1)
                    .int32(list.stream().anyMatch(Objects::isNull) ? 1 : 0)
                    .int32(type.id());
            if (!list.isEmpty()) {
                out.int32(list.size()).int32(1);
            }
            list.forEach(element -> elements.writeSized(element, out));
        };
    }

    /** Gives a value as {@link ClientValues} does. */
    static Object read(ColumnType type, byte[] bytes) {
        var in = new ByteSource(
                bytes,
                SqlState.INVALID_BINARY,
                "A binary value of type " + type.base().title());
        try {
            return in.ending(type.isArray() ? readArray(type, in) : readPlain(type, in));
        } catch (DateTimeException | ArithmeticException e) {
            throw in.malformed("it is out of range");
        }
    }

    private static Object readPlain(ColumnType type, ByteSource in) {
        return switch (type.base()) {
            case BOOL -> in.int8() != 0;
            case INT2 -> in.int16();
            case INT4 -> in.int32();
            case OID -> Integer.toUnsignedLong(in.int32());
            case INT8 -> in.int64();
            case INT2VECTOR -> readArray(new ColumnType(WireType.INT2, true, Optional.empty()), in);
            case NUMERIC -> BinaryNumeric.read(in);
            case FLOAT4 -> Float.intBitsToFloat(in.int32());
            case FLOAT8 -> Double.longBitsToDouble(in.int64());
            case BYTEA -> in.rest();
            case UUID -> new UUID(in.int64(), in.int64());
            case DATE -> date(in.int32());
            case TIME -> viaText(type, time(in.int64()));
            case TIMETZ -> viaText(type, time(in.int64()).atOffset(ZoneOffset.ofTotalSeconds(-in.int32())));
            case TIMESTAMP -> timestamp(in.int64());
            case TIMESTAMPTZ -> instant(timestamp(in.int64()));
            case INTERVAL -> {
                long micros = in.int64();
                int days = in.int32();
                yield ClientValues.ofText(type, new IntervalValue(in.int32(), days, micros).text());
            }
            case JSONB -> {
                if (in.int8() != 1) {
                    throw in.malformed("its version is unknown");
                }
                yield ClientValues.ofText(type, ByteSource.utf8(in.rest()));
            }
            case CHAR, NAME, TEXT, BPCHAR, VARCHAR, JSON -> ClientValues.ofText(type, ByteSource.utf8(in.rest()));
        };
    }

    /** Java has no time 24:00:00, which text can say. */
    private static Object viaText(ColumnType type, Object time) {
        return ClientValues.ofText(type, TextValues.writer(type.base()).text(time));
    }

    private static Object readArray(ColumnType type, ByteSource in) {
        int dimensions = in.int32();
        in.int32();
        if (in.int32() != type.base().id() || dimensions < 0 || dimensions > MOST_DIMENSIONS) {
            throw in.malformed("it is no array of that type");
        }
        var sizes = new ArrayList<Integer>();
        while (sizes.size() < dimensions) {
            sizes.add(in.int32());
            in.int32();
        }
        return sizes.isEmpty() || sizes.stream().anyMatch(size -> size <= 0)
                ? List.of()
                : readElements(type.element(), sizes, in);
    }

    private static List<@Nullable Object> readElements(ColumnType type, List<Integer> sizes, ByteSource in) {
        List<@Nullable Object> elements = new ArrayList<>();
        while (elements.size() < sizes.get(0)) {
            if (sizes.size() > 1) {
                elements.add(readElements(type, sizes.subList(1, sizes.size()), in));
            } else {
                byte[] value = in.value();
                elements.add(value == null ? null : read(type, value));
            }
        }
        return elements;
    }

    private static int days(LocalDate date) {
        if (date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN)) {
            return date.getYear() > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
        }
        long days = date.toEpochDay() - EPOCH_DAY;
        if (days <= Integer.MIN_VALUE) {
            throw beyond(date);
        }
        return (int) days;
    }

    private static long micros(LocalTime time) {
        return time.equals(LocalTime.MAX) ? MICROS_PER_DAY : whole(time.toNanoOfDay(), time);
    }

    private static long micros(LocalDateTime time, ZoneOffset offset) {
        if (time.equals(LocalDateTime.MAX) || time.equals(LocalDateTime.MIN)) {
            return time.getYear() > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
        }
        long seconds = time.toEpochSecond(offset) - EPOCH.toEpochSecond(ZoneOffset.UTC);
        if (seconds <= Long.MIN_VALUE / 1_000_000) {
            throw beyond(time);
        }
        return seconds * 1_000_000 + whole(time.get(ChronoField.NANO_OF_SECOND), time);
    }

    private static long whole(long nanos, Object value) {
        if (nanos % 1000 != 0) {
            throw beyond(value);
        }
        return nanos / 1000;
    }

    private static GrowlerException beyond(Object value) {
        return new GrowlerException(
                SqlState.OUT_OF_RANGE,
                "PostgreSQL's binary format cannot hold %s exactly. Cast the column to VARCHAR or, to drop nanoseconds, to TIMESTAMP"
                        .formatted(value));
    }

    private static LocalDate date(int days) {
        return days == Integer.MAX_VALUE
                ? LocalDate.MAX
                : days == Integer.MIN_VALUE ? LocalDate.MIN : LocalDate.ofEpochDay(EPOCH_DAY + days);
    }

    private static LocalTime time(long micros) {
        return micros == MICROS_PER_DAY ? LocalTime.MAX : LocalTime.ofNanoOfDay(Math.multiplyExact(micros, 1000));
    }

    private static LocalDateTime timestamp(long micros) {
        return micros == Long.MAX_VALUE
                ? LocalDateTime.MAX
                : micros == Long.MIN_VALUE ? LocalDateTime.MIN : EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    private static OffsetDateTime instant(LocalDateTime utc) {
        return utc.equals(LocalDateTime.MAX)
                ? OffsetDateTime.MAX
                : utc.equals(LocalDateTime.MIN) ? OffsetDateTime.MIN : utc.atOffset(ZoneOffset.UTC);
    }
}
