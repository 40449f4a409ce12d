package dev.growler.tests.interop;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A column of each type of format version 2, with the values that engines tend to get wrong. */
enum Sample {
    BOOLEAN("BOOLEAN", "false", "true", "true"),
    INT("INTEGER", "-2147483648", "2147483647", "34", "0", "-1", "-10", "-11", "9"),
    LONG("BIGINT", "-9223372036854775808", "9223372036854775807", "34", "0", "-1", "-10", "-11", "4294967296"),
    FLOAT("FLOAT", "'-inf'", "'inf'", "0.5", "0.1", "'-0.0'", "'0.0'", "'NaN'", "'3.4028235e38'", "'1e-45'", "-1.5"),
    DOUBLE(
            "DOUBLE",
            "'-inf'",
            "'inf'",
            "0.5",
            "0.1",
            "'0.0'",
            "'-0.0'",
            "'NaN'",
            "'1.7976931348623157e308'",
            "'5e-324'"),
    DECIMAL4("DECIMAL(4,4)", "-0.9999", "0.9999", "0.0128", "0", "-0.0001", "-0.0128"),
    DECIMAL9("DECIMAL(9,2)", "-9999999.99", "9999999.99", "14.20", "0", "-0.01", "1.28", "-1.29"),
    DECIMAL18("DECIMAL(18,0)", "-999999999999999999", "999999999999999999", "255", "0", "-1"),
    DECIMAL20("DECIMAL(20,1)", "'-9999999999999999999.9'", "'9999999999999999999.9'", "12.8", "0", "-0.1"),
    DECIMAL38(
            "DECIMAL(38,10)",
            "'-9999999999999999999999999999.9999999999'",
            "'9999999999999999999999999999.9999999999'",
            "'18446744073709551616.5'",
            "0",
            "'-0.0000000001'"),
    DATE(
            "DATE",
            "'5877642-06-25 (BC)'",
            "'5881580-07-10'",
            "'1969-12-31'",
            "'1970-01-01'",
            "'1969-01-01'",
            "'2024-02-29'",
            "'1582-10-10'",
            "'0001-12-31 (BC)'",
            "'0044-03-15 (BC)'",
            "'10000-01-01'"),
    TIME("TIME", "'00:00:00'", "'23:59:59.999999'", "'22:31:08'", "'00:00:00.000001'", "'12:00:00.5'"),
    TIMESTAMP(
            "TIMESTAMP",
            "'290309-12-22 (BC) 00:00:00'",
            "'294247-01-10 04:00:54.775806'",
            "'1969-12-31 23:59:59.000999'",
            "'1968-12-31 23:59:59.999999'",
            "'1970-01-01'",
            "'1969-12-31 23:00:00'",
            "'1969-01-01'",
            "'2024-02-29 12:34:56.789'",
            "'1582-10-10 01:02:03'",
            "'0044-03-15 (BC) 11:30:00.25'"),
    TIMESTAMPTZ(
            "TIMESTAMPTZ",
            "'290309-12-22 (BC) 00:00:00+00'",
            "'294247-01-10 04:00:54.775806+00'",
            "'1970-01-01 08:59:59.000999+09'",
            "'1970-01-01 00:00:00+00'",
            "'2024-12-31 23:30:00-05:30'",
            "'1582-10-10 01:02:03+00'",
            "'0044-03-15 (BC) 11:30:00.25+00'"),
    STRING(
            "VARCHAR",
            "''",
            "repeat(chr(1114111), 20)",
            "'iceberg'",
            "'it''s \"so\", \\ {a=b}'",
            "'a' || chr(0) || 'b'",
            "repeat('é', 300)",
            "'e' || chr(769) || '👩‍👩‍👧 glyphs of several code points'",
            "repeat(chr(55295), 20)",
            "chr(65533)",
            "'../a/b%2F?*#'",
            "'NULL'",
            "' ' || chr(10)"),
    UUID(
            "UUID",
            "'00000000-0000-0000-0000-000000000000'",
            "'ffffffff-ffff-ffff-ffff-ffffffffffff'",
            "'f79c3e09-677c-4bbd-a479-3f349cb785e7'",
            "'7fffffff-ffff-ffff-8000-000000000000'",
            "'80000000-0000-0000-7fff-ffffffffffff'"),
    BINARY(
            "BLOB",
            "''",
            "unhex(repeat('ff', 300))",
            "unhex('00010203')",
            "unhex('00')",
            "unhex('80')",
            "unhex(repeat('7f', 15) || 'ffff')",
            "'NULL'"),
    FIXED("FIXED(3)", "unhex('000000')", "unhex('ffffff')", "unhex('800001')", "'abc'"),
    LIST("DOUBLE[]", "[]", "[NULL]", "[1.5, NULL]", "['NaN', '-0.0', '0.0']"),
    MAP("MAP(VARCHAR, DECIMAL(20,1))", "MAP {}", "MAP {'': NULL}", "MAP {'é': 1.5, 'a': -0.1}"),
    STRUCT(
            "STRUCT(n INTEGER, \"a \"\"b\" VARCHAR, deep STRUCT(x DOUBLE, day DATE))",
            "(NULL, NULL, NULL)",
            "(1, 'é', (NULL, NULL))",
            "(-1, '', ('NaN', '1969-12-31'))",
            "(2, 'z', (0.5, '2024-02-29'))"),
    NESTED(
            "STRUCT(tags MAP(INTEGER, BLOB[]), moments TIMESTAMPTZ[][])[]",
            "[]",
            "[NULL, (NULL, NULL)]",
            "[(MAP {1: [unhex('ff'), NULL], 2: [], 3: NULL}, [[], NULL, ['1969-12-31 23:59:58.999999+00', NULL]])]"),
    NESTED_FIXED("STRUCT(one FIXED(2), many FIXED(1)[])", "(NULL, NULL)", "('ab', ['c', NULL])");

    /** Enough for every value, and a NULL, of each column. */
    static final int ROWS = 14;

    private final String type;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> values;

    /** Of a primitive type, the first two values are the ends of its range, and the third is an ordinary one. */
    Sample(String type, String... values) {
        this.type = type;
        this.values = List.of(values);
    }

    static List<Sample> except(Sample... left) {
        return Stream.of(values())
                .filter(sample -> !Arrays.asList(left).contains(sample))
                .toList();
    }

    static List<Sample> primitives() {
        return Stream.of(values()).filter(Sample::isPrimitive).toList();
    }

    /** The columns of a table of these samples, after an {@code id}. */
    static String definitions(List<Sample> samples) {
        return samples.stream()
                .map(sample -> sample.column() + " " + sample.type())
                .collect(joining(", ", "id INTEGER NOT NULL, ", ""));
    }

    /** A query for the rows of such a table. */
    static String query(List<Sample> samples) {
        return "FROM (VALUES %s) AS samples(id, %s)"
                .formatted(
                        IntStream.range(0, ROWS)
                                .mapToObj(row -> samples.stream()
                                        .map(sample -> sample.literal(row))
                                        .collect(joining(", ", "(" + row + ", ", ")")))
                                .collect(joining(", ")),
                        samples.stream().map(Sample::column).collect(joining(", ")));
    }

    String column() {
        return "c_" + name().toLowerCase(Locale.ROOT);
    }

    String type() {
        return type;
    }

    boolean isPrimitive() {
        return compareTo(LIST) < 0;
    }

    String ordinary() {
        return literal(2);
    }

    String literal(int row) {
        return "CAST(%s AS %s)"
                .formatted(row < values.size() ? values.get(row) : "NULL", type.replaceAll("FIXED\\(\\d+\\)", "BLOB"));
    }
}
