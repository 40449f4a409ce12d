package dev.growler.server.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.growler.server.wire.ByteSink;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes values as PostgreSQL prints them. Times that have nanoseconds keep them. */
final class TextValues {
    static final int LONG_DIGITS = 18;

    /** Most dates lie from 1970 to 2099, and their texts are made only once. */
    private static final byte[] DATES = LocalDate.EPOCH
            .datesUntil(LocalDate.of(2100, 1, 1))
            .map(LocalDate::toString)
            .collect(Collectors.joining())
            .getBytes(UTF_8);

    private static final int DATE_LENGTH = 10;
    private static final int LEAST_PLAIN_EXPONENT = -4;
    private static final int FLOAT_DIGITS = 6;
    private static final int DOUBLE_DIGITS = 15;

    private TextValues() {}

    static ValueWriter writer(WireType type) {
        return switch (type) {
            case BOOL -> (value, out) -> out.int8((Boolean) value ? 't' : 'f');
            case INT2, INT4, INT8, OID -> (value, out) -> decimal(((Number) value).longValue(), 0, out);
            case NUMERIC ->
                (value, out) ->
                        out.text(value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString());
            case FLOAT4 -> (value, out) -> out.text(floating(NumberOutput.toString((Float) value, true), FLOAT_DIGITS));
            case FLOAT8 ->
                (value, out) -> out.text(floating(NumberOutput.toString((Double) value, true), DOUBLE_DIGITS));
            case BYTEA -> (value, out) -> out.text("\\x").text(HexFormat.of().formatHex((byte[]) value));
            case DATE -> (value, out) -> moment((LocalDate) value, null, null, out);
            case TIME -> (value, out) -> time((LocalTime) value, out);
            case TIMETZ ->
                (value, out) -> {
                    time(((OffsetTime) value).toLocalTime(), out);
                    offset(((OffsetTime) value).getOffset(), out);
                };
            case TIMESTAMP ->
                (value, out) ->
                        moment(((LocalDateTime) value).toLocalDate(), ((LocalDateTime) value).toLocalTime(), null, out);
            case TIMESTAMPTZ ->
                (value, out) -> {
                    var instant = (OffsetDateTime) value;
                    moment(instant.toLocalDate(), instant.toLocalTime(), instant.getOffset(), out);
                };
            case INT2VECTOR ->
                (value, out) ->
                        out.text(((List<?>) value).stream().map(String::valueOf).collect(Collectors.joining(" ")));
            case INTERVAL -> (value, out) -> IntervalValue.parse((String) value).write(out);
            case CHAR, NAME, TEXT, BPCHAR, VARCHAR, JSON, JSONB, UUID -> (value, out) -> out.text(value.toString());
        };
    }

    /** A point and the digits of a fraction of a second, without the zeros at their end. */
    static void fraction(int nanos, ByteSink out) {
        if (nanos != 0) {
            int digits = 9;
            int rest = nanos;
            for (; rest % 10 == 0; digits--) {
                rest /= 10;
            }
            out.int8('.').digits(rest, digits);
        }
    }

    /** A number with so many of its digits after the point. */
    static void decimal(long digits, int scale, ByteSink out) {
        if (digits == Long.MIN_VALUE) {
            out.text(Long.toString(digits));
        } else {
            long size = Math.abs(digits);
            if (digits < 0) {
                out.int8('-');
            }
            out.decimal(size, scale + 1, scale);
        }
    }

    /** Writes the date so many days after 1970, and tells whether it is one of the usual ones. */
    static boolean plainDate(long days, ByteSink out) {
        boolean isKnown = days >= 0 && days < DATES.length / DATE_LENGTH;
        if (isKnown) {
            out.bytes(DATES, (int) days * DATE_LENGTH, DATE_LENGTH);
        }
        return isKnown;
    }

    /** Respells Java's shortest digits. From so many digits before the point, the number has an exponent. */
    private static String floating(String java, int plainDigits) {
        int point = java.indexOf('.');
        if (java.indexOf('E') < 0 && point <= plainDigits) {
            return java.endsWith(".0") ? java.substring(0, point) : java;
        } else if (point < 0) {
            return java;
        }
        BigDecimal value = new BigDecimal(java).stripTrailingZeros();
        int exponent = value.precision() - value.scale() - 1;
        return exponent >= LEAST_PLAIN_EXPONENT && exponent < plainDigits
                ? value.toPlainString()
                : String.format(
                        Locale.ROOT,
                        "%se%+03d",
                        value.scaleByPowerOfTen(-exponent).toPlainString(),
                        exponent);
    }

    private static void moment(LocalDate date, @Nullable LocalTime time, @Nullable ZoneOffset offset, ByteSink out) {
        int year = date.getYear();
        if (year == Year.MAX_VALUE || year == Year.MIN_VALUE) {
            out.text(year > 0 ? "infinity" : "-infinity");
            return;
        }
        out.digits(year > 0 ? year : 1 - year, 4)
                .int8('-')
                .digits(date.getMonthValue(), 2)
                .int8('-')
                .digits(date.getDayOfMonth(), 2);
        if (time != null) {
            clock(time, out.int8(' '));
        }
        if (offset != null) {
            offset(offset, out);
        }
        if (year <= 0) {
            out.text(" BC");
        }
    }

    private static void time(LocalTime time, ByteSink out) {
        if (time.equals(LocalTime.MAX)) {
            out.text("24:00:00");
        } else {
            clock(time, out);
        }
    }

    private static void clock(LocalTime time, ByteSink out) {
        fraction(
                time.getNano(),
                out.digits(time.getHour(), 2)
                        .int8(':')
                        .digits(time.getMinute(), 2)
                        .int8(':')
                        .digits(time.getSecond(), 2));
    }

    private static void offset(ZoneOffset offset, ByteSink out) {
        int seconds = Math.abs(offset.getTotalSeconds());
        out.int8(offset.getTotalSeconds() < 0 ? '-' : '+').digits(seconds / 3600, 2);
        if (seconds % 3600 != 0) {
            out.int8(':').digits(seconds / 60 % 60, 2);
        }
        if (seconds % 60 != 0) {
            out.int8(':').digits(seconds % 60, 2);
        }
    }
}
