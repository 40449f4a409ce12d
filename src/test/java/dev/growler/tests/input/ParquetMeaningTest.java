package dev.growler.tests.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.GregorianCalendar;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.function.BiConsumer;
import org.apache.iceberg.types.Types;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;

/** Values of Parquet files that DuckDB alone would take for something else are read as their writer meant them. */
class ParquetMeaningTest extends Inputs {
    /** PyArrow's schema of duration[s], list of duration[ms], timestamp[s, UTC], time32[s] and date64. */
    private static final String ARROW_TIMES =
            "/////1ABAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAEAAAAdP///wQAAAAFAAAA/AAAAJQAAABYAAAALAAAAAQAAAAo////AAABCBAAAAAUAAAABAAAAAAAAAADAAAAZGF5AFD///9M////AAABCRAAAAAUAAAABAAAAAAAAAABAAAAdAAAAD7///8AAAAAdP///wAAAQoQAAAAHAAAAAQAAAAAAAAAAgAAAHRzAAAIAAgAAAAEAAgAAAAEAAAAAwAAAFVUQwCs////AAABDBQAAAAYAAAABAAAAAEAAAAQAAAAAQAAAGwAAADY////1P///wAAARIQAAAAHAAAAAQAAAAAAAAABAAAAGl0ZW0AAAAABAAEAAQAAAAQABQACAAGAAcADAAAABAAEAAAAAAAARIQAAAAGAAAAAQAAAAAAAAAAQAAAGQABgAIAAYABgAAAAAAAAA=";

    /** Polars' schema of one Int128. */
    private static final String ARROW_INT128 =
            "/////3YAAAAEAAAA8v///xQAAAAEAAEAAAAKAAsACAAKAAQA+P///wwAAAAIAAgAAAAEAAEAAAAEAAAA7P///zgAAAAgAAAAGAAAAAECAAAQABIABAAQABEACAAAAAwAAAAAAPT///+AAAAAAQAAAAgACQAEAAgAAQAAAGkA";

    private static final int JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long DAY_MILLIS = 86_400_000;

    private int files;

    @Test
    void wideDecimalsKeepEveryDigit() throws IOException {
        Reading reading = read(decimals("0.1", "-1234567890123456.78"), decimals("9007199254740993"));
        assertThat(reading.columns()).isEqualTo("s STRUCT(x DECIMAL(38,18)[])");
        assertThat(reading.rows())
                .containsExactly(
                        "{'x': [0.100000000000000000]}",
                        "{'x': [-1234567890123456.780000000000000000]}",
                        "{'x': [9007199254740993.000000000000000000]}");

        String longest = "1".repeat(38) + "." + "2".repeat(38);
        reading = read(decimals(longest, "0"));
        assertThat(reading.columns()).isEqualTo("s STRUCT(x VARCHAR[])");
        assertThat(reading.rows()).containsExactly("{'x': [" + longest + "]}", "{'x': [0]}");
    }

    @Test
    void wideDecimalsOfAnyLengthAreSpelledAsJavaDoes() throws IOException {
        var random = new Random(1);
        var values = new ArrayList<BigInteger>();
        for (int bits = 0; bits < 600; bits++) {
            for (BigInteger value :
                    List.of(BigInteger.TWO.pow(bits), BigInteger.TEN.pow(bits / 4), new BigInteger(bits, random))) {
                values.addAll(List.of(value, value.negate()));
            }
        }
        values.add(null);
        Path file = parquet("optional binary x (DECIMAL(200,38));", Map.of(), values, (row, value) -> {
            if (value != null) {
                row.add("x", Binary.fromConstantByteArray(value.toByteArray()));
            }
        });
        assertThat(read(file).rows())
                .isEqualTo(values.stream()
                        .map(value -> value == null
                                ? "NULL"
                                : new BigDecimal(value, 38).stripTrailingZeros().toPlainString())
                        .toList());
    }

    @Test
    void oneLongDecimalAfterManyShortOnesMakesThemText() throws IOException {
        String[] values = new String[3000];
        Arrays.fill(values, "1.5");
        values[2999] = "9".repeat(38);
        assertThat(read(decimals(values)).columns()).isEqualTo("s STRUCT(x VARCHAR[])");
    }

    @Test
    void aQueryRefusesTheColumnsThatItWouldChange() throws Exception {
        String file = "'%s'"
                .formatted(parquet(
                        "required int32 id; required binary d (DECIMAL(50,2)); required group s { required group v (VARIANT(1)) { required binary metadata; required binary value; } }",
                        Map.of(),
                        List.of(7),
                        (row, id) -> row.append("id", id)
                                .append("d", bytes("01"))
                                .addGroup("s")
                                .addGroup("v")
                                .append("metadata", bytes("010000"))
                                .append("value", bytes("00"))));
        try (Connection connection = DriverManager.getConnection("jdbc:growler:" + folder.resolve("lake"));
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE MACRO rows_of(path) AS TABLE FROM read_parquet(path)");
            statement.execute("CREATE VIEW stored AS SELECT d FROM " + file);
            for (String sql : List.of(
                    "CREATE TABLE t AS SELECT * EXCLUDE (s) FROM ?",
                    "SELECT max(d) FROM read_parquet([? || ''])",
                    "SELECT id FROM ? WHERE d = 5",
                    "SELECT b FROM ? AS f(a, b)",
                    "SELECT f FROM ? AS f",
                    "SELECT d FROM rows_of(?)",
                    "FROM stored")) {
                assertThatThrownBy(() -> statement.execute(sql.replace("?", file)), sql)
                        .hasMessageContaining("has decimals of more than 38 digits");
            }
            assertThatThrownBy(() -> statement.execute("SELECT s FROM " + file))
                    .hasMessageContaining("may hold a variant that is JSON's null");
            for (String sql :
                    List.of("SELECT id FROM ?", "SELECT * EXCLUDE (d, s) FROM ?", "SELECT 7 * count(*) FROM ?")) {
                ResultSet row = statement.executeQuery(sql.replace("?", file));
                assertThat(row.next()).isTrue();
                assertThat(row.getInt(1)).isEqualTo(7);
            }
        }
    }

    @Test
    void aQueryOrAnAdoptionRefusesTheTimesThatItWouldChange() throws Exception {
        Path early = legacy("UTC", List.of("2020-01-01", "1000-01-01"));
        Path zoned = legacy("Europe/Berlin", List.of("1850-01-01"));
        Path recent = legacy("Europe/Berlin", List.of("2020-01-01"));
        BiConsumer<Group, Long> nested =
                (row, nanos) -> row.addGroup("s").append("ts", new NanoTime(JULIAN_DAY_OF_1970, nanos));
        Path fine = parquet("required group s { required int96 ts; }", Map.of(), List.of(1_000L, 1L), nested);
        Path coarse = parquet("required group s { required int96 ts; }", Map.of(), List.of(1_000L), nested);
        try (Connection connection = DriverManager.getConnection("jdbc:growler:" + folder.resolve("lake"));
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE t (d DATE, ms TIMESTAMPTZ, ts TIMESTAMPTZ)");
            for (String sql : List.of(
                    "SELECT d FROM '" + early + "'",
                    "SELECT ms FROM '" + early + "'",
                    "SELECT ts FROM '" + early + "'",
                    "SELECT ms FROM '" + zoned + "'",
                    "FROM '" + fine + "'",
                    "CALL add_files('t', '" + early + "')")) {
                assertThatThrownBy(() -> statement.execute(sql), sql)
                        .hasMessageContaining("only COPY INTO reads exactly");
            }
            statement.execute("CALL add_files('t', '" + recent + "')");
            ResultSet row = statement.executeQuery(
                    "SELECT concat_ws('|', z.d, t.d, c.s['ts']) FROM '%s' z, t, '%s' c".formatted(zoned, coarse));
            assertThat(row.next()).isTrue();
            assertThat(row.getString(1)).isEqualTo("1850-01-01|2020-01-01|1970-01-01 00:00:00.000001");
        }
    }

    @Test
    void namesThatDifferOnlyInCaseAreRefused() throws IOException {
        for (String fields : List.of(
                "optional int32 e; optional int32 E;", "optional group s { optional int32 e; optional int32 E; }")) {
            Path file = parquet(fields, Map.of(), List.of(1), (row, value) -> {});
            assertThatThrownBy(() -> read(file)).hasMessageContaining(file + ": the names e and E differ only in case");
        }
    }

    @Test
    void integersOf128BitsAreNumbers() throws IOException {
        Path file = parquet(
                "required fixed_len_byte_array(16) i;",
                Map.of("ARROW:schema", ARROW_INT128),
                List.of("0102" + "00".repeat(14), "fe" + "ff".repeat(15)),
                (row, hex) -> row.add("i", bytes(hex)));
        assertThat(read(file).rows()).containsExactly("513", "-2");
    }

    @Test
    void arrowsTimesHaveTheirUnits() throws IOException {
        Path file = parquet(
                "required int64 d; required group l (LIST) { repeated group list { required int64 element; } }"
                        + " required int64 ts; required int32 t; required int64 day;",
                Map.of("ARROW:schema", ARROW_TIMES),
                List.of(90L),
                (row, value) -> {
                    row.append("d", value).append("ts", value).append("t", 90).append("day", DAY_MILLIS);
                    row.addGroup("l").addGroup("list").add("element", value);
                });
        Reading reading = read(file);
        assertThat(reading.rows())
                .containsExactly("90.000000000|[0.090000000]|1970-01-01 00:01:30+00|00:01:30|1970-01-02");
        assertThat(reading.notices()).contains("The durations in d are read as seconds");

        Path numbers = parquet("required int64 D;", Map.of(), List.of(90L), (row, value) -> row.add("D", value));
        assertThatThrownBy(() -> read(numbers, file))
                .hasMessageContaining(file + ": d is a duration there, but BIGINT in " + numbers);
        Path items = write("items.jsonl", "{\"l\": [1.5]}".getBytes(UTF_8));
        assertThatThrownBy(() -> read(file, items))
                .hasMessageContaining("l.element is a duration there, but DOUBLE in " + items);
        assertThat(read(file, write("none.jsonl", "{\"d\": null}".getBytes(UTF_8)))
                        .rows())
                .hasSize(2);

        wanted.put("d", Types.LongType.get());
        assertThatThrownBy(() -> read(file)).hasMessageContaining(file + ": d is a duration");
    }

    @Test
    void int96IsAnInstantWithNanosecondsIfItHasAny() throws IOException {
        BiConsumer<Group, NanoTime> add = (row, time) -> row.add("ts", time);
        var last = new NanoTime(
                JULIAN_DAY_OF_1970 + (int) LocalDate.of(9999, 12, 31).toEpochDay(), 1000);
        Reading reading = read(parquet("required int96 ts;", Map.of(), List.of(last), add));
        assertThat(reading.rows()).containsExactly("9999-12-31 00:00:00.000001+00");

        reading = read(
                parquet("required int96 ts;", Map.of(), List.of(new NanoTime(JULIAN_DAY_OF_1970 - 1, 1), last), add));
        assertThat(reading.rows()).containsExactly("1969-12-31 00:00:00.000000001+00");
        assertThat(reading.problems()).singleElement().asString().contains("between 1677 and 2262");
    }

    @Test
    void theLegacyCalendarKeepsTheNamesOfItsDays() throws IOException {
        List<String> days = List.of(
                "0001-01-01",
                "0100-02-28",
                "0100-03-01",
                "0400-02-29",
                "1000-01-01",
                "1500-03-01",
                "1582-10-04",
                "1582-10-15",
                "2024-02-29");
        List<String> expected = days.stream()
                .map(day -> "%s|%s 00:00:00.001+00|%s 00:00:00.001+00".formatted(day, day, day))
                .toList();
        assertThat(read(legacy("UTC", days)).rows()).isEqualTo(expected);
        assertThat(read(legacy("UTC", List.of("1000-02-29"))).problems())
                .singleElement()
                .asString()
                .contains("29 February");

        Reading reading = read(legacy("Asia/Tokyo", List.of("1899-12-31", "1900-01-01")));
        assertThat(reading.rows()).singleElement().asString().startsWith("1900-01-01|");
        assertThat(reading.problems()).singleElement().asString().contains("legacy calendar");
    }

    @Test
    void onlyTheFooterMakesACalendarLegacy() throws IOException {
        int day = (int) LocalDate.of(1000, 1, 6).toEpochDay();
        BiConsumer<Group, Integer> add = (row, value) -> row.add("d", value);
        String schema = "required int32 d (DATE);";
        assertThat(read(
                                parquet(schema, Map.of("org.apache.spark.version", "3.5.0"), List.of(day), add),
                                parquet(schema, Map.of("org.apache.spark.version", "2.4.8"), List.of(day), add))
                        .rows())
                .containsExactly("1000-01-06", "1000-01-01");
    }

    @Test
    void timesThatAreMarkedAsUtcAreTimes() throws IOException {
        Reading reading = read(parquet(
                "required int64 us (TIME(MICROS,true)); required int64 ns (TIME(NANOS,true));",
                Map.of(),
                List.of(1L),
                (row, value) -> row.append("us", value).append("ns", value)));
        assertThat(reading.columns()).isEqualTo("us TIME, ns TIME_NS");
        assertThat(reading.rows()).containsExactly("00:00:00.000001|00:00:00.000000001");
    }

    @Test
    void geometriesKeepTheirBytes() throws IOException {
        Path file = parquet(
                "required binary g;",
                Map.of(
                        "geo",
                        "{\"version\": \"1.0.0\", \"columns\": {\"g\": {\"encoding\": \"WKB\", \"geometry_types\": []}}}"),
                List.of("0000000001" + "41".repeat(16)),
                (row, hex) -> row.add("g", bytes(hex)));
        assertThat(read(file).rows()).containsExactly("\\x00\\x00\\x00\\x00\\x01" + "A".repeat(16));

        Path text = write("wkt.csv", "g,n\nPOINT (1 2),1\n".getBytes(UTF_8));
        assertThatThrownBy(() -> read(file, text))
                .hasMessageContaining("g is a geometry there, but VARCHAR in " + text);

        wanted.put("g", Types.StringType.get());
        assertThatThrownBy(() -> read(file)).hasMessageContaining(file + ": g is a geometry");
    }

    @Test
    void everyErrorNamesItsFile() throws IOException {
        BiConsumer<Group, Integer> add = (row, value) -> row.add("i", value);
        Path sound = parquet("required int32 i;", Map.of(), List.of(1, 2, 3), add);
        byte[] bytes = Files.readAllBytes(sound);
        Path cut = write("cut.parquet", Arrays.copyOf(bytes, bytes.length / 2));
        assertThatThrownBy(() -> read(sound, cut)).hasMessageContaining(cut + ": it is not a sound Parquet file");

        Arrays.fill(bytes, 5, 25, (byte) 0xee);
        Path damaged = write("damaged.parquet", bytes);
        assertThatThrownBy(() -> read(sound, damaged)).hasMessageContaining(damaged + ": it is damaged");

        Path arrow =
                parquet("required int32 i;", Map.of("ARROW:schema", ARROW_INT128.substring(0, 40)), List.of(1), add);
        assertThatThrownBy(() -> read(arrow)).hasMessageContaining(arrow + ": it is not a sound Parquet file");
    }

    private Path decimals(String... values) throws IOException {
        return parquet(
                "required group s { required group x (LIST) { repeated group list { required binary element (DECIMAL(76,38)); } } }",
                Map.of(),
                List.of(values),
                (row, value) -> row.addGroup("s")
                        .addGroup("x")
                        .addGroup("list")
                        .add(
                                "element",
                                Binary.fromConstantByteArray(new BigDecimal(value)
                                        .setScale(38)
                                        .unscaledValue()
                                        .toByteArray())));
    }

    /** Java's old calendar is the one that Spark used. */
    private Path legacy(String zone, List<String> days) throws IOException {
        return parquet(
                "required int32 d (DATE); required int64 ms (TIMESTAMP(MILLIS,true)); required int96 ts;",
                Map.of(
                        "org.apache.spark.version", "3.5.0",
                        "org.apache.spark.legacyDateTime", "",
                        "org.apache.spark.legacyINT96", "",
                        "org.apache.spark.timeZone", zone),
                days,
                (row, text) -> {
                    int[] parts = Arrays.stream(text.split("-", 0))
                            .mapToInt(Integer::parseInt)
                            .toArray();
                    var calendar = new GregorianCalendar(TimeZone.getTimeZone("UTC"));
                    calendar.clear();
                    calendar.set(parts[0], parts[1] - 1, parts[2]);
                    int day = (int) (calendar.getTimeInMillis() / DAY_MILLIS);
                    row.append("d", day)
                            .append("ms", calendar.getTimeInMillis() + 1)
                            .append("ts", new NanoTime(JULIAN_DAY_OF_1970 + day, 1_000_000));
                });
    }

    private static Binary bytes(String hex) {
        return Binary.fromConstantByteArray(HexFormat.of().parseHex(hex));
    }

    private <T> Path parquet(String fields, Map<String, String> footer, List<T> rows, BiConsumer<Group, T> fill)
            throws IOException {
        Path file = folder.toRealPath().resolve(++files + ".parquet");
        MessageType type = MessageTypeParser.parseMessageType("message m { " + fields + " }");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(type)
                .withExtraMetaData(footer)
                .build()) {
            for (T values : rows) {
                var row = new SimpleGroup(type);
                fill.accept(row, values);
                writer.write(row);
            }
        }
        return file;
    }
}
