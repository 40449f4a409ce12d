package dev.growler.executor.result;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB's text for the common types whose format is simple and depends on no setting. DuckDB casts all others itself,
 * which is several times slower, as each string then crosses JNI.
 */
final class PlainValueText {
    private PlainValueText() {}

    static boolean covers(TypeKind kind) {
        return switch (kind) {
            case TINYINT, SMALLINT, INTEGER, BIGINT, HUGEINT, UTINYINT, USMALLINT, UINTEGER, UBIGINT, UHUGEINT -> true;
            case BOOLEAN, DECIMAL, VARCHAR, JSON, ENUM, INTERVAL, UUID -> true;
            case DATE, TIMESTAMP_S, TIMESTAMP_MS, TIMESTAMP, TIMESTAMP_NS -> true;
            default -> false;
        };
    }

    static String of(Object value, DataType type) {
        if (value instanceof BigDecimal decimal) {
            // A type without room for a digit before the point prints none.
            String text = decimal.toPlainString();
            return type.precision() == type.scale() ? text.replace("0.", ".") : text;
        } else if (value instanceof LocalDate date) {
            return format(date, null);
        } else if (value instanceof LocalDateTime timestamp) {
            return format(timestamp.toLocalDate(), timestamp.toLocalTime());
        }
        return value.toString();
    }

    private static String format(LocalDate date, @Nullable LocalTime time) {
        if (date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN)) {
            return date.getYear() > 0 ? "infinity" : "-infinity";
        }
        var text = new StringBuilder("2000-01-01 00:00:00.000000000".length());
        int year = date.getYear();
        pad(text, year > 0 ? year : 1 - year, 4).append('-');
        pad(text, date.getMonthValue(), 2).append('-');
        pad(text, date.getDayOfMonth(), 2).append(year > 0 ? "" : " (BC)");
        if (time != null) {
            appendTime(text.append(' '), time);
        }
        return text.toString();
    }

    private static void appendTime(StringBuilder text, LocalTime time) {
        pad(text, time.getHour(), 2).append(':');
        pad(text, time.getMinute(), 2).append(':');
        pad(text, time.getSecond(), 2);
        int fraction = time.getNano();
        if (fraction != 0) {
            int digits = 9;
            for (; fraction % 10 == 0; digits--) {
                fraction /= 10;
            }
            pad(text.append('.'), fraction, digits);
        }
    }

    private static StringBuilder pad(StringBuilder text, int number, int digits) {
        for (int width = 1, limit = 10; width < digits; width++, limit *= 10) {
            if (number < limit) {
                text.append('0');
            }
        }
        return text.append(number);
    }
}
