package dev.growler.addons.databases.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.growler.spi.database.RowSpool;
import dev.growler.spi.database.SourceColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one of MySQL's types get to the same text from a query and from the log.
 *
 * @param stored its type in DuckDB
 * @param selected the expression for a column, which stands for {@code %s}
 * @param fromQuery spells what that gives: bytes for a BLOB, and otherwise text
 * @param fromLog spells what Debezium gives, unless that is a text's bytes; empty if that cannot read the type
 */
record MysqlType(String stored, String selected, Spelling fromQuery, Optional<Spelling> fromLog) {
    interface Spelling {
        @Nullable
        String of(Object value);
    }

    private static final Pattern DECLARED = Pattern.compile("(\\w+)(?:\\((\\d+)(?:,(\\d+))?\\))?(.*)", Pattern.DOTALL);
    private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");
    private static final Pattern TEXT = Pattern.compile("\\w*(?:char|text)(?:\\(\\d+\\))?(?: character set (\\w+))?");
    private static final String UNSIGNED_BIGINT = SourceColumn.decimal(20, 0);
    private static final Spelling PLAIN =
            value -> value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    private static final Spelling BYTES = value -> RowSpool.bytes(bytes(value));
    /** A date with a zero for its month or day is no date, and the log has none for it. */
    private static final String REAL_DATE =
            "CASE WHEN month(%%1$s) > 0 AND day(%%1$s) > 0 THEN concat(%%1$s, '%s') END";

    static MysqlType of(String declared) {
        Matcher parts = DECLARED.matcher(declared);
        if (!parts.matches()) {
            throw new IllegalArgumentException(declared);
        }
        int size = Integer.parseInt(requireNonNullElse(parts.group(2), "0"));
        boolean unsigned = parts.group(4).contains("unsigned");
        return switch (parts.group(1)) {
            case "tinyint", "smallint", "mediumint" -> number("INTEGER");
            // The log counts from 1900, which itself stands for the year 0.
            case "year" -> same("INTEGER", "%s + 0", year -> year.toString().equals("1900") ? "0" : year.toString());
            case "int" -> number(unsigned ? "BIGINT" : "INTEGER");
            case "bigint" -> number(unsigned ? UNSIGNED_BIGINT : "BIGINT");
            case "decimal" ->
                number(SourceColumn.decimal(size, Integer.parseInt(requireNonNullElse(parts.group(3), "0"))));
            // A query would round a FLOAT to six digits.
            case "float" ->
                same(
                        "FLOAT",
                        "CAST(%s AS DOUBLE)",
                        value -> String.valueOf((float) Double.parseDouble(value.toString())));
            case "double" -> same("DOUBLE", "CAST(%s AS DOUBLE)", PLAIN);
            case "bit" ->
                new MysqlType(
                        size == 1 ? "BOOLEAN" : size < Long.SIZE ? "BIGINT" : UNSIGNED_BIGINT,
                        "%s + 0",
                        PLAIN,
                        Optional.of(MysqlType::bits));
            case "date" -> same("DATE", REAL_DATE.formatted(""), PLAIN);
            case "datetime" -> same("TIMESTAMP", REAL_DATE.formatted(""), PLAIN);
            case "timestamp" -> same(SourceColumn.INSTANT, REAL_DATE.formatted("+00"), PLAIN);
            // It is a length of time, which may be negative or more than a day.
            case "time" ->
                new MysqlType(
                        SourceColumn.TEXT, "CAST(%s AS CHAR)", PLAIN, Optional.of(micros -> time((Long) micros, size)));
            case "json" -> same(SourceColumn.TEXT, "%s", value -> MysqlJson.compact(value.toString()));
            case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" ->
                same(SourceColumn.TEXT, "%s", PLAIN);
            case "enum" -> labelled(declared, (labels, number) -> number == 0 ? "" : labels.get(number.intValue() - 1));
            case "set" ->
                labelled(
                        declared,
                        (labels, bits) -> BitSet.valueOf(new long[] {bits}).stream()
                                .mapToObj(labels::get)
                                .collect(joining(",")));
            case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
                same(SourceColumn.BYTES, "%s", BYTES);
            case "geometry",
                    "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geomcollection" -> same(SourceColumn.BYTES, "%s", BYTES);
            default -> new MysqlType(SourceColumn.BYTES, "CAST(%s AS BINARY)", BYTES, Optional.empty());
        };
    }

    /** Empty unless it is a type of text, whose bytes the log has. */
    static Optional<String> charset(String declared) {
        return Optional.of(TEXT.matcher(declared))
                .filter(Matcher::matches)
                .map(parts -> requireNonNullElse(parts.group(1), Charsets.USUAL));
    }

    /** The sum drops the zeros of ZEROFILL. */
    private static MysqlType number(String stored) {
        return same(stored, "%s + 0", PLAIN);
    }

    /** The log has only numbers, and the server's catalog shows a "?" for each character beyond Unicode's basic plane. */
    private static MysqlType labelled(String declared, BiFunction<List<String>, Long, String> meaning) {
        List<String> labels = LABEL.matcher(declared)
                .results()
                .map(label -> label.group(1).replace("''", "'").translateEscapes())
                .toList();
        return new MysqlType(
                SourceColumn.TEXT,
                "%s",
                PLAIN,
                declared.contains("?")
                        ? Optional.empty()
                        : Optional.of(number -> meaning.apply(labels, Long.valueOf(number.toString()))));
    }

    private static MysqlType same(String stored, String selected, Spelling spelling) {
        return new MysqlType(stored, selected, spelling, Optional.of(spelling));
    }

    /** A shape is as MySQL keeps it: its SRID, and then its well-known binary. */
    private static byte[] bytes(Object value) {
        if (value instanceof Struct shape) {
            byte[] binary = shape.getBytes("wkb");
            return ByteBuffer.allocate(Integer.BYTES + binary.length)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(requireNonNullElse(shape.getInt32("srid"), 0))
                    .put(binary)
                    .array();
        } else if (value instanceof ByteBuffer buffer) {
            var bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return bytes;
        }
        return (byte[]) value;
    }

    private static String bits(Object value) {
        if (value instanceof Boolean) {
            return value.toString();
        }
        return BitSet.valueOf(bytes(value)).stream()
                .mapToObj(BigInteger.ONE::shiftLeft)
                .reduce(BigInteger.ZERO, BigInteger::add)
                .toString();
    }

    private static String time(long micros, int digits) {
        Duration time = Duration.of(Math.abs(micros), ChronoUnit.MICROS);
        String fraction =
                String.format(Locale.ROOT, ".%09d", time.toNanosPart()).substring(0, digits == 0 ? 0 : digits + 1);
        return String.format(
                Locale.ROOT,
                "%s%02d:%02d:%02d%s",
                micros < 0 ? "-" : "",
                time.toHours(),
                time.toMinutesPart(),
                time.toSecondsPart(),
                fraction);
    }
}
