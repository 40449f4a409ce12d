package dev.growler.jdbc.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.result.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.util.Calendar;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns a value of the engine into the class that a caller asks for. What does not fit is an error, and never wraps. */
public final class Conversions {
    /** More than any type holds. Expanding a text such as 1e999999999 would take minutes. */
    private static final int MOST_INTEGER_DIGITS = 1_000;

    private Conversions() {}

    /** The calendar gives the zone of {@code java.sql}'s dates and times; null stands for the JVM's. */
    public static <T> T convert(Object value, DataType from, Class<T> to, @Nullable Calendar calendar) {
        boolean plain = to == Map.class || Collection.class.isAssignableFrom(to);
        Object nested = plain ? NestedValues.toCollections(value) : NestedValues.toJdbc(value, from);
        return nested != null && to.isInstance(nested) ? to.cast(nested) : convert(value, from.name(), to, calendar);
    }

    static <T> T convert(Object value, String typeName, Class<T> to, @Nullable Calendar calendar) {
        Object converted;
        try {
            converted = to.isInstance(value) ? value : convertOrNull(value, to, calendar);
        } catch (ArithmeticException e) {
            throw new GrowlerException(
                    SqlState.OUT_OF_RANGE, "%s does not fit in %s".formatted(value, to.getSimpleName()), e);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new GrowlerException(
                    SqlState.INVALID_CAST, "'%s' is not a valid %s".formatted(value, to.getSimpleName()), e);
        }
        if (converted == null) {
            throw new GrowlerException(
                    SqlState.INVALID_CAST, "%s does not convert to %s".formatted(typeName, to.getSimpleName()));
        }
        return to.cast(converted);
    }

    private static @Nullable Object convertOrNull(Object value, Class<?> to, @Nullable Calendar calendar) {
        if (Number.class.isAssignableFrom(to)) {
            Number number = toNumber(value);
            return number == null ? null : resize(number, to);
        }
        if (to == Boolean.class) {
            return toBoolean(value);
        }
        if (to == byte[].class) {
            return value instanceof String text ? text.getBytes(UTF_8) : null;
        }
        if (to == UUID.class) {
            return value instanceof String text ? UUID.fromString(text) : null;
        }
        return SqlTimes.in(calendar).convert(value, to);
    }

    private static @Nullable Boolean toBoolean(Object value) {
        if (value instanceof String text) {
            return switch (text.strip().toLowerCase(Locale.ROOT)) {
                case "true", "t", "1" -> true;
                case "false", "f", "0" -> false;
                default -> throw new IllegalArgumentException(text);
            };
        }
        return value instanceof Number number ? number.doubleValue() != 0 : null;
    }

    private static @Nullable Number toNumber(Object value) {
        if (value instanceof Number number) {
            return number;
        }
        if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        return value instanceof String text ? new BigDecimal(text.strip()) : null;
    }

    /** An integer drops the fraction, as in other drivers. */
    private static @Nullable Number resize(Number number, Class<?> to) {
        if (to == Long.class) {
            return toLong(number, Long.MIN_VALUE, Long.MAX_VALUE);
        } else if (to == Integer.class) {
            return (int) toLong(number, Integer.MIN_VALUE, Integer.MAX_VALUE);
        } else if (to == Short.class) {
            return (short) toLong(number, Short.MIN_VALUE, Short.MAX_VALUE);
        } else if (to == Byte.class) {
            return (byte) toLong(number, Byte.MIN_VALUE, Byte.MAX_VALUE);
        } else if (to == Double.class) {
            return refuseOverflow(number, number.doubleValue());
        } else if (to == Float.class) {
            return refuseOverflow(number, number.floatValue());
        } else if (to == BigDecimal.class) {
            return toBigDecimal(number);
        }
        return to == BigInteger.class ? toBigInteger(number) : null;
    }

    private static long toLong(Number number, long min, long max) {
        long value = isLong(number) ? number.longValue() : toBigInteger(number).longValueExact();
        if (value < min || value > max) {
            throw new ArithmeticException();
        }
        return value;
    }

    private static BigInteger toBigInteger(Number number) {
        BigDecimal exact =
                isFloating(number) && isFinite(number) ? new BigDecimal(number.doubleValue()) : toBigDecimal(number);
        long digits = (long) exact.precision() - exact.scale();
        if (digits > MOST_INTEGER_DIGITS) {
            throw new ArithmeticException();
        }
        return digits <= 0 ? BigInteger.ZERO : exact.toBigInteger();
    }

    private static BigDecimal toBigDecimal(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal;
        }
        if (!isFinite(number)) {
            throw new ArithmeticException();
        }
        return isLong(number) ? BigDecimal.valueOf(number.longValue()) : new BigDecimal(number.toString());
    }

    private static Number refuseOverflow(Number original, Number rounded) {
        if (isFinite(original) && !isFinite(rounded)) {
            throw new ArithmeticException();
        }
        return rounded;
    }

    private static boolean isLong(Number number) {
        return number instanceof Long || number instanceof Integer || number instanceof Short || number instanceof Byte;
    }

    private static boolean isFloating(Number number) {
        return number instanceof Double || number instanceof Float;
    }

    private static boolean isFinite(Number number) {
        return !isFloating(number) || Double.isFinite(number.doubleValue());
    }
}
