package dev.growler.executor.result;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The families of DuckDB's types, each with the class of its values. An infinite date or timestamp is its class's
 * {@code MIN} or {@code MAX}, and 24:00:00 is {@link LocalTime#MAX}.
 */
public enum TypeKind {
    BOOLEAN(Boolean.class),
    TINYINT(Byte.class),
    SMALLINT(Short.class),
    INTEGER(Integer.class),
    BIGINT(Long.class),
    HUGEINT(BigInteger.class),
    UTINYINT(Short.class),
    USMALLINT(Integer.class),
    UINTEGER(Long.class),
    UBIGINT(BigInteger.class),
    UHUGEINT(BigInteger.class),
    FLOAT(Float.class),
    DOUBLE(Double.class),
    DECIMAL(BigDecimal.class),
    VARCHAR(String.class),
    JSON(String.class),
    ENUM(String.class),
    INTERVAL(String.class),
    UUID(java.util.UUID.class),
    BLOB(byte[].class),
    GEOMETRY(byte[].class),
    DATE(LocalDate.class),
    TIME(LocalTime.class),
    TIME_NS(LocalTime.class),
    TIME_WITH_TIME_ZONE(OffsetTime.class),
    TIMESTAMP_S(LocalDateTime.class),
    TIMESTAMP_MS(LocalDateTime.class),
    TIMESTAMP(LocalDateTime.class),
    TIMESTAMP_NS(LocalDateTime.class),
    TIMESTAMP_WITH_TIME_ZONE(OffsetDateTime.class),
    LIST(List.class),
    MAP(Map.class),
    STRUCT(StructValue.class),
    /** The value is that of the member that is set. */
    UNION(Object.class),
    VARIANT(Object.class),
    /** BIT, BIGNUM, TIMESTAMPTZ_NS and whatever DuckDB adds next; it hands these over as text. */
    OTHER(Object.class);

    private static final Map<String, TypeKind> BY_NAME = new HashMap<>(Map.of("ARRAY", LIST, "TUPLE", STRUCT));

    static {
        for (TypeKind kind : values()) {
            BY_NAME.put(kind.name(), kind);
        }
    }

    private final Class<?> valueClass;

    TypeKind(Class<?> valueClass) {
        this.valueClass = valueClass;
    }

    /** The kind that DuckDB calls by this name, given without arguments. */
    static TypeKind named(String name) {
        return BY_NAME.getOrDefault(name.replace(' ', '_'), OTHER);
    }

    public Class<?> valueClass() {
        return valueClass;
    }
}
