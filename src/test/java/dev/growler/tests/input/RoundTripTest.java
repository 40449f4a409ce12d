package dev.growler.tests.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.shell.Main;
import dev.growler.shell.io.Output;
import dev.growler.shell.io.Streams;
import dev.growler.tests.Warehouse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever Growler exports loads back into a table of the same columns with equal rows. {@code -Dinput.seed=} gives other rows. */
class RoundTripTest {
    private static final int ROWS = 60;
    private static final List<String> PIECES = List.of(
            "a", "b c", " ", ",", ";", "\t", "\n", "\r", "\"", "'", "\\", "\\N", "NULL", "null", "[", "}", "=", ":",
            "#", "007", "1.5", "é", "日", "😀", "\\x41", "/*", "true");

    private final Random random = new Random(Long.getLong("input.seed", 1));

    @TempDir
    Path folder;

    @Test
    void everyExportLoadsBack() throws Exception {
        Map<String, Supplier<String>> columns = columns();
        String rows = IntStream.range(0, ROWS)
                .mapToObj(id -> columns.values().stream()
                        .map(value -> id % 20 == 7 ? "NULL" : orNull(value))
                        .collect(joining(", ", "(", ")")))
                .collect(joining(", "));
        assertLoadsBack(
                String.join(", ", columns.keySet()),
                rows,
                "printed.csv printed.tsv printed.json printed.jsonl copy.csv copy.tsv copy.json copy.parquet");
    }

    /** Small tables leave few signs of who wrote their files. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            n INT, v VARCHAR     | (1, ''), (2, 'a')
            n INT, v VARCHAR     | (1, E'a\\tb'), (2, 'C:\\new'), (3, 'x,\\\\y')
            n INT, v VARCHAR     | (1, '"a"'), (2, NULL)
            n INT, v VARCHAR     | (1, 'a'), (NULL, NULL)
            u VARCHAR, v VARCHAR | (NULL, NULL), (' ', NULL), ('a', 'b'), (NULL, NULL), (NULL, NULL)
            v VARCHAR            | ('a,b'), (''), ('c,d'), ('\\.'), (NULL)
            n INT                | (NULL), (1), (NULL)
            """)
    void soDoesASmallTable(String columns, String rows) throws Exception {
        assertLoadsBack(columns, rows, "printed.csv printed.tsv copy.csv");
    }

    private void assertLoadsBack(String columns, String rows, String names) throws Exception {
        Path lake = folder.resolve("lake");
        try (var warehouse = new Warehouse(lake)) {
            warehouse.run("CREATE TABLE t (" + columns + "); INSERT INTO t VALUES " + rows);
            var softly = new SoftAssertions();
            for (String name : names.split(" ", -1)) {
                Path file = folder.resolve(name);
                if (name.startsWith("copy")) {
                    warehouse.run("COPY t TO '" + file + "'");
                } else {
                    print(lake, name.substring(name.indexOf('.') + 1), file);
                }
                softly.check(() -> {
                    warehouse.run("CREATE OR REPLACE TABLE back (" + columns + "); COPY INTO back FROM '" + file + "'");
                    assertThat(warehouse.rows("FROM back"))
                            .as(name)
                            .containsExactlyInAnyOrderElementsOf(warehouse.rows("FROM t"));
                    assertThat(warehouse.rows("FROM back EXCEPT ALL FROM t"))
                            .as(name)
                            .isEmpty();
                });
            }
            softly.assertAll();
        }
    }

    private Map<String, Supplier<String>> columns() {
        var columns = new LinkedHashMap<String, Supplier<String>>();
        columns.put("text VARCHAR", this::text);
        columns.put("bytes BLOB", this::bytes);
        columns.put("whole BIGINT", () -> String.valueOf(random.nextLong()));
        columns.put("fraction DOUBLE", this::fraction);
        columns.put(
                "exact DECIMAL(20, 3)",
                () -> BigDecimal.valueOf(random.nextInt(20_000) - 10_000, 3).toPlainString());
        columns.put("truth BOOLEAN", () -> String.valueOf(random.nextBoolean()));
        columns.put("day DATE", this::day);
        columns.put("clock TIME", () -> "'" + LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000L) * 1000) + "'");
        columns.put("moment TIMESTAMP", this::moment);
        columns.put("instant TIMESTAMPTZ", this::moment);
        columns.put("code UUID", () -> "'" + new UUID(random.nextLong(), random.nextLong()) + "'");
        columns.put("texts VARCHAR[]", () -> list(this::text));
        columns.put("matrix DOUBLE[][]", () -> list(() -> list(this::fraction)));
        columns.put(
                "record STRUCT(\"it's\" VARCHAR, bytes BLOB, moments TIMESTAMP[])",
                () -> "{'it''s': %s, 'bytes': %s, 'moments': %s}"
                        .formatted(orNull(this::text), orNull(this::bytes), list(this::moment)));
        columns.put("entries MAP(VARCHAR, DATE)", () -> "map([%s], [%s])".formatted(text(), orNull(this::day)));
        return columns;
    }

    private static void print(Path lake, String format, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            var streams = new Streams(
                    InputStream.nullInputStream(),
                    new Output(out, false),
                    new PrintStream(OutputStream.nullOutputStream(), true, UTF_8),
                    false,
                    false,
                    OptionalInt.empty());
            assertThat(Main.run(new String[] {lake.toString(), "--format", format, "-c", "FROM t"}, streams))
                    .isZero();
        }
    }

    private String orNull(Supplier<String> value) {
        return random.nextInt(6) == 0 ? "NULL" : value.get();
    }

    private String list(Supplier<String> item) {
        return Stream.generate(() -> orNull(item)).limit(random.nextInt(4)).collect(joining(", ", "[", "]"));
    }

    private String text() {
        return random.ints(random.nextInt(4), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(joining())
                .replace("'", "''")
                .transform(text -> "'" + text + "'");
    }

    private String bytes() {
        var bytes = new byte[random.nextInt(5)];
        random.nextBytes(bytes);
        return "unhex('" + HexFormat.of().formatHex(bytes) + "')";
    }

    private String fraction() {
        return "'"
                + (random.nextBoolean()
                        ? Double.longBitsToDouble(random.nextLong())
                        : List.of(1.234, Double.NaN, Double.NEGATIVE_INFINITY, 1e20, 0.0)
                                .get(random.nextInt(5)))
                + "'::DOUBLE";
    }

    private String day() {
        return "DATE '1970-01-01' + "
                + (random.nextInt(8) == 0 ? random.nextInt(8_000_000) - 2_000_000 : random.nextInt(30_000));
    }

    private String moment() {
        return "(" + day() + ")::TIMESTAMP + to_microseconds(" + random.nextLong(86_400_000_000L) + ")";
    }
}
