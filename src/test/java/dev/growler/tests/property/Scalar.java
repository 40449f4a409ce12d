package dev.growler.tests.property;

import java.util.List;
import java.util.Optional;

/** The primitive types. Each has only a few values, all awkward, so that filters and keys often hit them. */
enum Scalar implements Type {
    BOOLEAN("BOOLEAN", "true", "false"),
    // The smallest whole numbers and decimals here are ones that every truncation in use can hold.
    INTEGER("INTEGER", "-2147483640", "-11", "-10", "-1", "0", "1", "9", "10", "2147483647"),
    BIGINT(
            "BIGINT",
            "-9223372036854775800",
            "-2147483649",
            "-1",
            "0",
            "1",
            "10",
            "9007199254740993",
            "9223372036854775807"),
    DECIMAL("DECIMAL(7, 2)", "-99999.80", "-10", "-0.01", "0", "0.1", "1.49", "1.5", "99999.99"),
    LONG_DECIMAL(
            "DECIMAL(20, 2)", "-999999999999999999.80", "-1.28", "-0.01", "0", "1.28", "1.5", "999999999999999999.99"),
    WIDE_DECIMAL(
            "DECIMAL(38, 10)",
            "-9999999999999999999999999999.9999999980",
            "-1",
            "0",
            "0.0000000001",
            "1.495",
            "1844674407.3709551616",
            "9999999999999999999999999999.9999999999"),
    FLOAT("FLOAT", "-inf", "-1", "-0.0", "0", "1e-45", "0.1", "1.5", "3.4028235e38", "inf", "nan"),
    DOUBLE(
            "DOUBLE",
            "-inf",
            "-1",
            "-0.0",
            "0",
            "5e-324",
            "0.1",
            "0.10000000149011612",
            "9007199254740992",
            "1.7976931348623157e308",
            "inf",
            "nan"),
    DATE(
            "DATE",
            "0001-01-01",
            "1900-02-28",
            "1969-01-01",
            "1969-12-31",
            "1970-01-01",
            "2024-11-03",
            "2024-12-31",
            "2025-01-01",
            "9999-12-31"),
    TIME("TIME", "00:00:00", "00:00:00.000001", "12:30:00", "23:59:59.999999"),
    TIMESTAMP(
            "TIMESTAMP",
            "0001-01-01 00:00:00",
            "1969-12-31 00:00:00",
            "1969-12-31 23:00:00.000001",
            "1969-12-31 23:59:59.999999",
            "1970-01-01 00:00:00",
            "2024-03-10 02:30:00",
            "2024-11-03 01:30:00",
            "2024-12-31 23:59:59.999999",
            "2025-01-01 00:00:00",
            "9999-12-31 23:59:59.999999"),
    TIMESTAMPTZ(
            "TIMESTAMPTZ",
            "1883-11-18 12:00:00+00",
            "1969-12-31 23:59:59.999999+00",
            "1970-01-01 00:00:00+00",
            "2024-03-10 10:00:00+00",
            "2024-11-03 08:30:00+00",
            "2024-11-03 09:30:00+00",
            "2024-12-31 18:15:00+00",
            "2025-01-01 00:00:00+00",
            "2025-01-01 07:59:59.999999+00"),
    TIMESTAMP_NS(
            "TIMESTAMP_NS",
            "1678-01-01 00:00:00",
            "1969-12-31 23:59:59.999999999",
            "1970-01-01 00:00:00",
            "1970-01-01 00:00:00.000000001",
            "2025-01-01 00:00:00.000000999",
            "2262-01-01 00:00:00"),
    VARCHAR(
            "VARCHAR",
            "",
            " ",
            "null",
            "a",
            "A",
            "ab",
            "a/b=c%20",
            "it''s",
            "é",
            "\uFFFD",
            "😀",
            "😀😀a",
            "é".repeat(16),
            "é".repeat(150) + "z",
            Character.toString(Character.MAX_CODE_POINT).repeat(17)),
    BLOB(
            "BLOB",
            "",
            "\\x00",
            "\\x00\\x00",
            "a",
            "\\x7F\\x5C",
            "\\x80",
            "\\xC3\\xA9",
            "\\xFF".repeat(17),
            "b".repeat(300)),
    UUID(
            "UUID",
            "00000000-0000-0000-0000-000000000000",
            "7fffffff-ffff-ffff-ffff-ffffffffffff",
            "80000000-0000-0000-0000-000000000000",
            "80000000-0000-0000-8000-000000000001",
            "ffffffff-ffff-ffff-ffff-ffffffffffff");

    static final List<Scalar> NUMBERS = List.of(INTEGER, BIGINT, DECIMAL, LONG_DECIMAL, WIDE_DECIMAL, FLOAT, DOUBLE);
    static final List<Scalar> MOMENTS = List.of(DATE, TIMESTAMP, TIMESTAMPTZ);

    private final String sql;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> texts;

    Scalar(String sql, String... texts) {
        this.sql = sql;
        this.texts = List.of(texts);
    }

    @Override
    public String sql() {
        return sql;
    }

    @Override
    public List<Field> fields() {
        return List.of();
    }

    @Override
    public String present(Dice dice) {
        return "'%s'::%s".formatted(dice.pick(texts), sql);
    }

    /** The types that it can be compared with. */
    List<Scalar> family() {
        return NUMBERS.contains(this) ? NUMBERS : MOMENTS.contains(this) ? MOMENTS : List.of(this);
    }

    Optional<Scalar> wider() {
        return switch (this) {
            case INTEGER -> Optional.of(BIGINT);
            case DECIMAL -> Optional.of(LONG_DECIMAL);
            case FLOAT -> Optional.of(DOUBLE);
            default -> Optional.empty();
        };
    }

    /** Patterns for the partition transforms that suit it. */
    List<String> transforms() {
        return switch (this) {
            case BOOLEAN, FLOAT, DOUBLE -> List.of("%s");
            case TIME, UUID -> List.of("%s", "bucket(3, %s)");
            case DATE -> List.of("%s", "bucket(3, %s)", "year(%s)", "month(%s)", "day(%s)");
            case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS ->
                List.of("%s", "bucket(3, %s)", "year(%s)", "month(%s)", "day(%s)", "hour(%s)");
            default -> List.of("%s", "bucket(3, %s)", "truncate(2, %s)", "truncate(10, %s)");
        };
    }
}
