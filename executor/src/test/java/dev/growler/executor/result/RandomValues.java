package dev.growler.executor.result;

import java.util.List;
import java.util.Random;

/** Makes expressions of every type, whose values follow from a row's number {@code i}. */
final class RandomValues {
    /** The second name is one that DuckDB's driver garbles. */
    static final List<String> FIELD_NAMES = List.of("a", "🧊 it's", "ñ");

    /** One that DuckDB's driver can only hand over as text is marked by {@link #AS_TEXT}. */
    static final String AS_TEXT = "/*text*/";

    static final List<String> SCALARS = List.of(
            "NULL",
            "i % 3 = 0",
            "(i % 255 - 127)::TINYINT",
            "(i % 256)::UTINYINT",
            "(i * 7 % 65535 - 32767)::SMALLINT",
            "(65535 - i)::USMALLINT",
            "(1000 - i * 99991)::INTEGER",
            "(4294967295 - i)::UINTEGER",
            "(1000 - i) * 987654321987654",
            "hash(i)",
            "(1000 - i)::HUGEINT * hash(i)::HUGEINT",
            "hash(i)::UHUGEINT * hash(i + 1)::UHUGEINT",
            "((1000 - i) / 7)::FLOAT",
            "(1000 - i) / 7",
            "(i % 999 * -0.1)::DECIMAL(4,1)",
            "((1000 - i) * 1.001)::DECIMAL(9,3)",
            "((1000 - i) * 12345678.9)::DECIMAL(18,4)",
            "((1000 - i) * 123456789012345678.9)::DECIMAL(38,10)",
            "repeat('é🧊' || chr((i % 40)::INTEGER), i % 9)",
            "to_json({'k': i})",
            "encode(repeat(i::TEXT, i % 6))",
            "md5(i::TEXT)::UUID",
            "DATE '1960-01-01' + i::INTEGER",
            "TIME '00:00:00' + to_microseconds(i * 1234567)",
            "('01:02:03.00000' || i)::TIME_NS",
            "('01:02:03+0' || i % 9)::TIMETZ",
            "make_timestamp((i - 1000) * 123456789012)",
            "make_timestamp(i * 123456789012)::TIMESTAMP_S",
            "make_timestamp(i * 123456789012)::TIMESTAMP_MS",
            "make_timestamp_ns(i * 123456789012345)",
            "to_timestamp(i * 98765.25)",
            "make_timestamp_ns(i * 123456789012345)::TIMESTAMPTZ_NS" + AS_TEXT,
            "(to_days(i::INTEGER) + to_seconds(i))" + AS_TEXT,
            "(i % 256)::UTINYINT::BIT" + AS_TEXT,
            "(i - 1000)::BIGNUM" + AS_TEXT,
            "['x', '🧊', 'y z'][1 + i % 3]::ENUM('x', '🧊', 'y z')" + AS_TEXT,
            "('POINT(1 ' || i || ')')::GEOMETRY",
            "{'ñ': i, 'a': [i / 2, -1], '🧊 it''s': {'ñ': make_timestamp(i), 'a': to_timestamp(i)}}::VARIANT",
            "to_json({'ñ': [i, i + 1], 'a': [{'a': i, 'ñ': -i}]})::VARIANT",
            "CASE i % 3 WHEN 0 THEN i::VARIANT WHEN 1 THEN 'v'::VARIANT ELSE {'🧊 it''s': [i, NULL]}::VARIANT END");

    private final Random random;

    RandomValues(Random random) {
        this.random = random;
    }

    /**
     * Puts a scalar inside so many lists, arrays, structs, tuples, maps and unions, with NULLs at any depth. Arrays can
     * be left out, as a join refuses those inside a tuple.
     */
    String nest(String scalar, int depth, boolean withArrays) {
        String value = "(" + scalar + ")";
        for (int level = 0; level < depth; level++) {
            value = wrap(withNulls(value), withArrays);
        }
        return withNulls(value);
    }

    private String wrap(String value, boolean withArrays) {
        String name = '"' + FIELD_NAMES.get(random.nextInt(FIELD_NAMES.size())) + '"';
        return switch (random.nextInt(6)) {
            case 0 -> "[%1$s, NULL, %1$s][:i %% 4]".formatted(value);
            case 1 -> (withArrays ? "array_value(" : "list_value(") + value + ", NULL)";
            case 2 -> "struct_pack(%s := %s)".formatted(name, value);
            case 3 -> "row(7, %s)".formatted(value);
            case 4 -> "MAP {i: %s, -1: NULL}".formatted(value);
            default -> "union_value(%s := %s)".formatted(name, value);
        };
    }

    /** A list of one gives NULL for any other position. Unlike CASE, that takes every type. */
    private String withNulls(String value) {
        return switch (random.nextInt(4)) {
            case 0 -> "[%s][if(i %% 3 = 1, 2, 1)]".formatted(value);
            case 1 -> "[%s][if(i < 2048, 2, 1)]".formatted(value);
            default -> value;
        };
    }
}
