package dev.growler.executor.duck;

import dev.growler.catalog.types.DuckValues;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.statement.Binding;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A parameter's Java value as a constant of DuckDB's. */
public final class ParameterValues {
    private static final Map<Class<?>, Sql> TYPES = Map.ofEntries(
            Map.entry(String.class, Sql.of("VARCHAR")),
            Map.entry(byte[].class, Sql.of("BLOB")),
            Map.entry(Boolean.class, Sql.of("BOOLEAN")),
            Map.entry(Byte.class, Sql.of("TINYINT")),
            Map.entry(Short.class, Sql.of("SMALLINT")),
            Map.entry(Integer.class, Sql.of("INTEGER")),
            Map.entry(Long.class, Sql.of("BIGINT")),
            Map.entry(BigInteger.class, Sql.of("HUGEINT")),
            Map.entry(Float.class, Sql.of("FLOAT")),
            Map.entry(Double.class, Sql.of("DOUBLE")),
            Map.entry(UUID.class, Sql.of("UUID")),
            Map.entry(LocalDate.class, Sql.of("DATE")),
            Map.entry(LocalTime.class, Sql.of("TIME")),
            Map.entry(OffsetTime.class, Sql.of("TIMETZ")));

    private static final Set<Object> INFINITY = Set.of(LocalDate.MAX, LocalDateTime.MAX, OffsetDateTime.MAX);
    private static final Set<Object> NEGATIVE_INFINITY = Set.of(LocalDate.MIN, LocalDateTime.MIN, OffsetDateTime.MIN);

    public static final int MOST_DIGITS = 38;

    private ParameterValues() {}

    public static Binding bind(List<@Nullable Object> values) {
        return Binding.of(values.stream().map(ParameterValues::of).toList());
    }

    /** Text stays a bare literal, which DuckDB casts to whatever it is compared with. */
    private static Sql of(@Nullable Object value) {
        if (value == null) {
            return Sql.NULL;
        } else if (value instanceof String text) {
            return Sql.string(text);
        } else if (value instanceof LegacyTime time) {
            return of(time.clock());
        } else if (value instanceof byte[] bytes) {
            return Sql.of("(?)", DuckValues.literal(Types.BinaryType.get(), bytes));
        } else if (value instanceof BigDecimal decimal) {
            return decimal(decimal);
        } else if (value instanceof List<?> list) {
            return Sql.of("[?]", Sql.list(list.stream().map(ParameterValues::of).toList()));
        } else if (value instanceof Map<?, ?> map) {
            return Sql.of(
                    "MAP {?}",
                    Sql.list(map.entrySet().stream()
                            .map(entry -> Sql.of("?: ?", of(entry.getKey()), of(entry.getValue())))
                            .toList()));
        }
        return cast(text(value), type(value));
    }

    /** A longer one is left as text, for the column that it meets to round or to refuse. */
    private static Sql decimal(BigDecimal value) {
        return digits(value) > MOST_DIGITS
                ? Sql.string(value.toPlainString())
                : cast(value.toPlainString(), type(value));
    }

    static int digits(BigDecimal value) {
        return value.scale() < 0 ? value.precision() - value.scale() : Math.max(value.precision(), value.scale());
    }

    /** The text of a value that is no list, map or array of bytes. */
    public static @Nullable String text(Object value) {
        if (value instanceof TypedText typed) {
            return typed.text();
        } else if (INFINITY.contains(value) || NEGATIVE_INFINITY.contains(value)) {
            return INFINITY.contains(value) ? "infinity" : "-infinity";
        } else if (value instanceof LocalDate date) {
            return date(date);
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof OffsetTime time) {
            return DateTimeFormatter.ISO_OFFSET_TIME.format(time).replace("Z", "+00");
        } else if (value instanceof LocalDateTime timestamp) {
            return date(timestamp.toLocalDate()) + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(timestamp);
        } else if (value instanceof OffsetDateTime instant) {
            return text(instant.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()) + "+00";
        }
        return value.toString();
    }

    private static String date(LocalDate date) {
        return String.format(
                Locale.ROOT,
                "%04d-%02d-%02d%s",
                date.get(ChronoField.YEAR_OF_ERA),
                date.getMonthValue(),
                date.getDayOfMonth(),
                date.getYear() < 1 ? " (BC)" : "");
    }

    static Sql type(Object value) {
        if (value instanceof TypedText typed) {
            return Sql.printed(typed.type().name());
        } else if (value instanceof LocalDateTime) {
            return isInNanos(value) ? Sql.of("TIMESTAMP_NS") : Sql.of("TIMESTAMP");
        } else if (value instanceof OffsetDateTime) {
            return isInNanos(value) ? Sql.of("TIMESTAMPTZ_NS") : Sql.of("TIMESTAMPTZ");
        } else if (value instanceof BigDecimal decimal) {
            return Sql.of("DECIMAL(?,?)", Sql.number(digits(decimal)), Sql.number(Math.max(0, decimal.scale())));
        }
        Sql type = TYPES.get(value.getClass());
        if (type == null) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "A parameter cannot be a " + value.getClass().getName());
        }
        return type;
    }

    /** Nanosecond timestamps span only some centuries. */
    static boolean isInNanos(Object value) {
        Object local = value instanceof OffsetDateTime instant ? instant.toLocalDateTime() : value;
        return local instanceof LocalDateTime timestamp
                && timestamp.get(ChronoField.NANO_OF_SECOND) % 1000 != 0
                && timestamp.getYear() > 1677
                && timestamp.getYear() < 2262;
    }

    /** The brackets let it stand wherever a literal can, as after INTERVAL. */
    private static Sql cast(@Nullable String text, Sql type) {
        return Sql.of("(CAST(? AS ?))", Sql.string(text), type);
    }
}
