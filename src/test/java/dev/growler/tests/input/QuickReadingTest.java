package dev.growler.tests.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A quick reading either fails or gives what a careful one gives. Each case is a file that is plain for longer than
 * the sample, and then has something else. {@code -Dinput.cases} and {@code -Dinput.seed} ask for more and other ones.
 */
@Tag("long")
class QuickReadingTest extends Inputs {
    private static final int PLAIN_ROWS = 4_010;
    private static final int CASES = Integer.getInteger("input.cases", 60);
    private static final long SEED = Long.getLong("input.seed", 1);

    /** A plain value, whether JSON has it in quotes, the types that a table may want for it, and what comes near it. */
    private record Kind(String plain, boolean quoted, String types, String near) {}

    private static final String NUMBERS =
            "0~-0~-0.0~007~-007~00.5~+1~+1.5~1.0~1.50~1.~.5~-.5~1e3~32E0134~\"\"~1E-2~0e0~1e400~1e-400~1e39~1_0~0x1F~0b1~1,5~1,234"
                    + "~1.234~1.235 ~ 1~1 2~- 1~--1~1e~1e+~1.5f~NaN~nan~-nan~inf~INF~-inf~Infinity~2147483648~16777217~9007199254740993~-9223372036854775808"
                    + "~9223372036854775808~0.30000000000000004~0.12345678901234567~1234567890123456.7~123456789012345678.91~0.1234567~1e+16~1e-07~100.999";
    private static final String LOCAL_NUMBERS =
            "1~-0,0~0,123~1,234~1.234~-1.234,5~1,234.5~1.234.567~1,234,567~192.168.101.101~1.23,5~1.2345,6~1.234,567~12,5~12.5~1,~,5~1,50~1 234,5~01,5~1,5-"
                    + "~1,5E-05~1,234e5~1e5~1E5~0,30000000000000004~0,12345678901234567~1,1234567~2.147.483.648~9.223.372.036.854.775,5~NaN~-inf~\"\"~~n/a";
    private static final String LOCAL_MOMENTS =
            "01.02.2024~1.2.2024~13.01.2024~01.13.2024~29.02.2024~29.02.2023~29.02.1900~29.02.2000~31.04.2024~00.01.2024~31.01.24~31.01.0024~ 31.01.2024"
                    + "~13/01/2024~1/13/2024~1/2/2024~2024-01-02~2024/1/2~31.01.2024 0:00~01.02.2024 23:59~31.01.2024 24:00~01.02.2024 9:05:07~01.02.2024 9:05:07.5"
                    + "~1/2/2024 12:05 AM~1/2/2024 12:05 PM~1/2/2024 0:05 AM~1/2/2024 1:05 pm~1 May 2024~31 Jun 2024~1 JAN 2024~May 1, 2024~20240229~2024229~31.01.68~31.01.69~";
    private static final String MOMENTS =
            "2024-02-29~2023-02-29~2024-1-5~2024/01/05~24-01-05~0024-01-05~0000-01-01~12024-1-05~13/01/2024~infinity~epoch"
                    + "~2024-01-05 ~2024-01-05 00:00:00~2024-01-05T10:00:00.5~2024-01-05 10:00~2024-01-05 24:00:00~2024-01-05 10:00:60~2024-01-05 10:00:00.1234567"
                    + "~2024-01-05T10:00:00Z~2024-01-05 10:00:00-03:30~1500-01-05 10:00:00+14~2024-01-05 10:00:00 CET~10:00~24:00:00~10:00:00+01~23:59:59.999999";
    private static final String WORDS =
            "~ ~\t~x~ x ~TRUE~False~t~yes~1~true ~Total~total: ~v~null~NULL~é\u00a0~\u00a0~a\0b~\"\"~\"a\"\"b\"~\"a\nb\"~\"a\r\nb\"~\"\n\""
                    + "~ \"a\"~  \"a\"~\t\"a\"~\"a\" ~\"a\"\t~\"a\"b~a\"b~\"a\" \"b\"~\"a~a,b~a,~a\rb~\\~\"a\\\"~#a";
    private static final String JSON =
            "null~{}~[]~[1]~[1.5,null]~[1,]~{\"a\":1}~{\"a\":1,\"a\":2}~{\"A\":1}~{\"b\":1}~{\"a\":007}~\"\\u00e9\\n\\u0000\"~\"\\ud800\""
                    + "~\"\\q\"~1,\"v\":2~1,\"w\":2~1}{\"v\":2~1,\n\"k\":2~1,";
    private static final String NUMBER_OPTIONS = "decimal_separator=,~decimal_separator=.~null=n/a~date_format=%Y%m%d";
    private static final String DATE_OPTIONS =
            "date_format=%d.%m.%Y~date_format=%m/%d/%Y~date_format=%Y%m%d~date_format=%d.%m.%y~date_format=%Y-%d-%m~date_format=%d.%m.%Y %H:%M";
    private static final List<Kind> KINDS = List.of(
            new Kind("12", false, "int long double float decimal(9,2) string", NUMBERS),
            new Kind("1.5", false, "double float decimal(5,2) decimal(38,18) string", NUMBERS),
            new Kind("true", false, "boolean string", WORDS),
            new Kind("2024-01-31", true, "date string", MOMENTS),
            new Kind("2024-01-31 10:00:00", true, "timestamp string", MOMENTS),
            new Kind("2024-01-31T10:00:00Z", true, "timestamptz", MOMENTS),
            new Kind("10:00:00", true, "time", MOMENTS),
            new Kind("12,5", false, "double float decimal(9,2) string", LOCAL_NUMBERS),
            new Kind("1.234,56", false, "double decimal(18,3) string", LOCAL_NUMBERS),
            new Kind("1,234.5", false, "double float string", LOCAL_NUMBERS),
            new Kind("1.234", false, "int double string", LOCAL_NUMBERS),
            new Kind("1,234", false, "long double string", LOCAL_NUMBERS),
            new Kind("7", false, "int double decimal(9,3) string", LOCAL_NUMBERS),
            new Kind("31.01.2024", true, "date timestamp string", LOCAL_MOMENTS),
            new Kind("01.02.2024", true, "date string", LOCAL_MOMENTS),
            new Kind("1/31/2024", true, "date timestamptz string", LOCAL_MOMENTS),
            new Kind("31.01.2024 10:00", true, "date timestamp", LOCAL_MOMENTS),
            new Kind("31.01.2024 10:00:00.25", true, "timestamp", LOCAL_MOMENTS),
            new Kind("1/31/2024 1:05 PM", true, "timestamp", LOCAL_MOMENTS),
            new Kind("31 Jan 2024", true, "date", LOCAL_MOMENTS),
            new Kind("January 31, 2024", true, "date", LOCAL_MOMENTS),
            new Kind("20240131", true, "date long", LOCAL_MOMENTS),
            new Kind("31.01.24", true, "date", LOCAL_MOMENTS),
            new Kind("abc", true, "string", WORDS),
            new Kind("", true, "long string", WORDS));

    @Test
    void plainFilesAreReadQuickly() throws IOException {
        String row =
                "-12,0.30000000000000004,true,2024-01-31,2024-01-31 10:00:00.5,2024-01-31T10:00:00Z,10:00:00, a b ,\"x,\"\"y\",\r\n";
        String object =
                "{'a':-12,'b':0.30000000000000004,'c':[true,null],'d':{'x':'2024-01-31','y':null},'e':'a\\'b'}\n{'e':'', 'a': 1}\n"
                        .replace('\'', '"');
        for (List<Path> files : List.of(
                List.of(
                        write("k=1/a[1].csv", "\ufeffa,b,c,d,e,f,g,h,i,k\r\n" + row.repeat(PLAIN_ROWS)),
                        write("b.tsv", "B\tl\n1\t\n"),
                        write("c.csv", "a\n1\n")),
                List.of(write("a.jsonl", object.repeat(PLAIN_ROWS))),
                List.of(write("a.json", "[" + object.replace("\n", ",\n").repeat(PLAIN_ROWS) + "{}]")))) {
            Reading quick = read(false, files);
            assertThat(quick.provisional()).isTrue();
            assertAlike(quick, read(true, files), files.toString());
        }
    }

    @Test
    void localSpellingsAreReadQuickly() throws IOException {
        Map<String, String> lastRows = Map.of(
                table("1,5;31.01.2024", "0,30000000000000004;1.2.2024"),
                "0.30000000000000004|2024-02-01",
                table("1.234,5;31.01.2024 9:05", "-1.234;29.02.2024 23:59"),
                "-1234.0|2024-02-29 23:59:00",
                table("1,5;1.000", "1,234;1.234.567"),
                "1.234|1234567",
                table("01.02.2024;1/2/2024", "13.02.2024;13/2/2024"),
                "2024-02-13|2024-02-13",
                table("1/2/2024 1:05 PM;January 31, 2024", "1/13/2024 12:05 AM;May 1, 2024"),
                "2024-01-13 00:05:00|2024-05-01",
                "a,b\n" + "\"1,5\",\"1,234.5\"\n".repeat(PLAIN_ROWS) + "2,1e-07\n",
                "2.0|1e-07",
                "{'a':'01.02.2024','b':0.1}\n"
                        .repeat(PLAIN_ROWS)
                        .concat("{'b':1e-7,'a':'13.02.2024'}")
                        .replace('\'', '"'),
                "2024-02-13|1e-07");
        for (Map.Entry<String, String> file : lastRows.entrySet()) {
            assertQuick(file.getKey(), file.getValue());
        }
        options.put("date_format", "%d%m%y");
        options.put("decimal_separator", ",");
        assertQuick(table("1,234;310168", "1.234;010269"), "1234.0|1969-02-01");
    }

    @Test
    void randomValuesInAnySpellingAreReadQuicklyAndAlike() throws IOException {
        for (long seed = SEED; seed <= SEED + CASES / 20; seed++) {
            var random = new SplittableRandom(seed);
            boolean json = seed % 4 == 0;
            var symbols = DecimalFormatSymbols.getInstance(!json && random.nextInt(3) > 0 ? Locale.GERMANY : Locale.US);
            var number = new DecimalFormat(
                    json ? "0.0##" : pick(random, "0.00~#,##0.00~0.###~#,##0.###~0.0###E00", "~"), symbols);
            var moment = DateTimeFormatter.ofPattern(
                    pick(
                                    random,
                                    "dd.MM.uuuu~d.M.uuuu~M/d/uuuu~dd-MM-uuuu~uuuu/MM/dd~d MMM uuuu~dd-MMM-uuuu~MMM d, uuuu",
                                    "~")
                            + pick(random, "~~ H:mm~ HH:mm:ss~ HH:mm:ss.SSS~ h:mm a~ hh:mm:ss a", "~"),
                    Locale.ENGLISH);
            String row = json
                    ? "{\"n\":%s,\"d\":%s,\"t\":\"%s\"}\n"
                    : pick(random, "%s;%s;%s\r\n~%s|%s|%s\n~\"%s\";\"%s\";\"%s\"\n", "~");
            var text = new StringBuilder(json ? "" : row.formatted("n", "d", "t"));
            for (int i = 0; i < PLAIN_ROWS; i++) {
                text.append(row.formatted(
                        number.format(random.nextInt(-999_999, 999_999) / Math.pow(10, random.nextInt(4))),
                        NumberOutput.toString(random.nextDouble() * Math.pow(10, random.nextInt(-9, 20)), true)
                                .replace('.', symbols.getDecimalSeparator()),
                        moment.format(Instant.ofEpochMilli(random.nextLong(-(1L << 44), 1L << 45))
                                .atOffset(ZoneOffset.UTC))));
            }
            wanted.clear();
            if (random.nextBoolean() && !number.toPattern().contains("E")) {
                wanted.put("n", Types.fromPrimitiveString(pick(random, "float decimal(9,3) decimal(38,18)", " ")));
            }
            List<Path> file = List.of(write(json ? "a.jsonl" : "a.csv", text.toString()));
            String name = "seed %s, %s, starting with %.120s".formatted(seed, wanted, text);
            Reading quick = read(false, file);
            assertThat(quick.provisional()).as(name).isTrue();
            assertAlike(quick, read(true, file), name);
        }
    }

    @Test
    void aLateValueThatChangesWhatOthersMeanIsSeen() throws IOException {
        assertThat(csvQuickly(table("1;31.01.2024", "1;29.02.2023")).columns()).isEqualTo("a BIGINT, b VARCHAR");
        assertThat(csvQuickly(table("1;1,5", "1;0,12345678901234567")).columns())
                .isEqualTo("a BIGINT, b DECIMAL(38,17)");
        wanted.put("a", Types.StringType.get());
        for (String ambiguous : List.of(
                table("x;01.02.2024", "x;02.01.2024"),
                table("31.01.2024;01.02.2024", "01.31.2024;01.02.2024"),
                table("1,5;1,234", "1.5;1,234"))) {
            assertThatThrownBy(() -> csvQuickly(ambiguous)).hasMessageContaining("is ambiguous");
        }
    }

    @Test
    void wholeNumbersAreReadQuicklyToTheEndsOfTheirRange() throws IOException {
        wanted.put("a", Types.IntegerType.get());
        String ends =
                "-2147483648;-9223372036854775808\n2147483639;999999999999999999\n1000000000;9223372036854775799\n";
        assertQuick(table("1;1", ends + "2147483647;9223372036854775807"), "2147483647|9223372036854775807");
        for (String beyond :
                List.of("2147483648;1", "-2147483649;1", "1;9223372036854775808", "1;9300000000000000000")) {
            assertThat(csvQuickly(table("1;1", beyond)).provisional())
                    .as(beyond)
                    .isFalse();
        }
    }

    @Test
    void aPowerOfTwoGetsTheTypeOfACarefulReading() throws IOException {
        for (String number : List.of("6.189700196426902e+26", "5.684341886080802e-14")) {
            List<Path> file = List.of(write("a.csv", table("1;1.5", "1;" + number)));
            assertAlike(read(false, file), read(true, file), number);
        }
    }

    @Test
    void brokenJsonIsNotReadQuickly() throws IOException {
        Map<String, String> endings = Map.of(
                "[" + "{'a':1,'b':'x'},\n".repeat(PLAIN_ROWS),
                "{}~~{} {}]~{},,{}]~[{}]]~{}]]~{}][{}]~{}]\n[{}]~{},~{}],~{}]{}~{'a':1 'b':'x'}]",
                "{'a':1,'b':'x'}\n".repeat(PLAIN_ROWS),
                "{'a':1'b':'x'}~{'b':'\\q'}~{'b':'\\u12'}~{'b':'\\ud800'}~{'a':1");
        for (Map.Entry<String, String> start : endings.entrySet()) {
            for (String end : start.getValue().split("~", -1)) {
                List<Path> file = List.of(write("a.json", (start.getKey() + end).replace('\'', '"')));
                boolean quick;
                try {
                    quick = read(false, file).provisional();
                } catch (GrowlerException e) {
                    quick = false;
                }
                assertThat(quick).as(end).isFalse();
            }
        }
    }

    @Test
    void aLongNumberIsCheckedWhereverABlockEnds() throws IOException {
        String row = "{\"a\":0.30000000000000004},";
        String start = "[" + row.repeat((1 << 19) / row.length() - 1);
        for (int spaces = 0; spaces < 2 * row.length(); spaces += 13) {
            String text = start + " ".repeat(spaces) + "{\"a\":%s}," + row + "{}]";
            for (String number : List.of("0.30000000000000004", "0.12345678901234567")) {
                List<Path> file = List.of(write("a.json", text.formatted(number)));
                boolean quick = with(false, reader -> reader.read(request(file)).provisional());
                assertThat(quick).as(number).isEqualTo(number.endsWith("4"));
            }
        }
    }

    @Test
    void aRepeatedKeyFailsItEvenInAColumnThatIsNotUsed() throws IOException {
        String rows = "{'a':1,'b':{'c':1},'l':[{'c':1}]}\n".repeat(PLAIN_ROWS);
        for (String last : List.of("{'b':null,'b':null}", "{'b':{'c':1,'c':2}}", "{'l':[{'c':1,'c':2}]}")) {
            List<Path> file = List.of(write("a.jsonl", (rows + last).replace('\'', '"')));
            assertThatThrownBy(() -> with(
                            false,
                            reader -> duck.value(Sql.of(
                                    "SELECT sum(a) FROM (?)",
                                    reader.read(request(file)).query()))))
                    .hasMessageContainingAll("uplicate key");
        }
    }

    @Test
    void aQuotedEmptyCellIsReadAlike() throws IOException {
        Map<String, String> firstRows = Map.of(
                "a,b,c\n" + "1,\"\",x\n2,,\"\"\n3,y,\n".repeat(PLAIN_ROWS),
                "1||x",
                "\"a\",\"b\",\"c\"\n" + "\"1\",\"\",\"\"\n\"2\",\"y\",\"3\"\n".repeat(PLAIN_ROWS),
                "1|NULL|NULL",
                ",b,c\n" + "0,\"\",x\n1,y,\n".repeat(PLAIN_ROWS),
                "0||x",
                "a,b,c,d\n" + "\"\",\"\",\"\",x\n1,0.30000000000000004,2024-01-31T10:00:00Z,\"\"\n".repeat(PLAIN_ROWS),
                "NULL|NULL|NULL|x");
        for (Map.Entry<String, String> file : firstRows.entrySet()) {
            List<Path> files = List.of(write("a.csv", file.getKey()));
            Reading quick = read(false, files);
            assertThat(quick.provisional()).isTrue();
            assertThat(quick.rows()).startsWith(file.getValue());
            assertAlike(quick, read(true, files), file.getValue());
        }
    }

    @Test
    void aColumnOfEmptyStringsIsTextUnlessItHasOtherValues() throws IOException {
        String text = "k,v\n" + "1,\"\"\n".repeat(PLAIN_ROWS);
        assertThat(read(false, List.of(write("a.csv", text))).rows()).startsWith("1|");
        assertThat(read(false, List.of(write("a.csv", text + "2,3\n"))).columns())
                .isEqualTo("k BIGINT, v BIGINT");
    }

    @Test
    void aLateSignOfAnotherDialectIsSeen() throws IOException {
        options.put("header", "false");
        Map<String, String> firstRows = Map.of(
                "\"1\",\"\"\n\"2\",\"y\"\n".repeat(PLAIN_ROWS) + "\"3\",\n", "1|",
                "1,\"a\\\\b\"\n".repeat(PLAIN_ROWS) + "2,\"\\\"\"\n", "1|a\\b",
                "1\ta\\tb\n".repeat(PLAIN_ROWS) + "2\t\\N\n", "1|a\tb");
        for (Map.Entry<String, String> file : firstRows.entrySet()) {
            assertThat(read(false, List.of(write("a.csv", file.getKey()))).rows())
                    .startsWith(file.getValue());
        }
    }

    @Test
    void aLargeExportIsReadAsASmallOne() throws IOException {
        Map<String, String> lastRows = Map.of(
                "k\tv\n" + "1\ta\n".repeat(PLAIN_ROWS) + "2\t\\N\n", "2|NULL",
                "k\tv\n" + "1\ta\n".repeat(PLAIN_ROWS) + "2\t\n\\.\n", "2|",
                "v\n" + "abc\n".repeat(PLAIN_ROWS) + "a\\tb\n\\.\n", "a\tb");
        for (Map.Entry<String, String> file : lastRows.entrySet()) {
            assertThat(read(false, List.of(write("a", file.getKey()))).rows()).endsWith(file.getValue());
        }
        for (String nulls :
                List.of("k,v\n" + "1,a\n".repeat(PLAIN_ROWS) + ",\n", "k\n" + "12\n".repeat(PLAIN_ROWS) + "\n1\n")) {
            assertThatThrownBy(() -> read(false, List.of(write("a", nulls)))).isInstanceOf(GrowlerException.class);
        }
    }

    @Test
    void lineBreaksInQuotesAreToldFromTheEndsOfRows() throws IOException {
        String rows = "a,b\n" + "1,\"x\n2,y\n007,z\"\n".repeat(20 * PLAIN_ROWS);
        assertThat(read(false, List.of(write("a.csv", rows))).provisional()).isTrue();
        assertThat(read(false, List.of(write("b.csv", rows + "007,z\n" + rows.substring(4))))
                        .columns())
                .isEqualTo("a VARCHAR, b VARCHAR");
    }

    @Test
    void aLateByteOfAnotherEncodingFailsIt() throws IOException {
        List<Path> file = List.of(write(
                "a.csv",
                ("a,b\n" + "1,some words to fill the buffers\n".repeat(4 * PLAIN_ROWS) + "2,é\n")
                        .getBytes("windows-1252")));
        assertThatThrownBy(() -> read(false, file)).isInstanceOf(GrowlerException.class);
        assertThatThrownBy(() -> read(true, file)).hasMessageContainingAll("a.csv", "encoding");
        options.put("encoding", "windows-1252");
        assertThat(read(false, file).rows()).endsWith("2|é");
    }

    @Test
    void neverDiffersFromACarefulReading() throws IOException {
        int compared = 0;
        for (long seed = SEED; seed < SEED + CASES; seed++) {
            var random = new SplittableRandom(seed);
            Kind kind = KINDS.get(random.nextInt(KINDS.size()));
            wanted.clear();
            options.clear();
            widen = random.nextBoolean();
            if (random.nextBoolean()) {
                wanted.put("v", Types.fromPrimitiveString(pick(random, kind.types(), " ")));
            }
            if (random.nextInt(3) == 0) {
                String[] option = pick(random, kind.quoted() ? DATE_OPTIONS : NUMBER_OPTIONS, "~")
                        .split("=", 2);
                options.put(option[0], option[1]);
            }
            String odd = pick(random, random.nextInt(8) == 0 ? WORDS : kind.near(), "~");
            Path file = random.nextInt(3) == 0 ? jsonLines(random, kind, odd) : randomTable(random, kind, odd);
            Reading quick;
            try {
                quick = read(false, List.of(file));
            } catch (GrowlerException e) {
                assertThat(e.state())
                        .as(e.getMessage())
                        .isIn(SqlState.INVALID_DATA, SqlState.INVALID_CAST, SqlState.OUT_OF_RANGE);
                continue;
            }
            String text = Files.readString(file);
            String name = "seed %s, %s, %s, ending in %s"
                    .formatted(seed, wanted, options, text.substring(text.length() - 60));
            try {
                assertAlike(quick, read(true, List.of(file)), name);
            } catch (GrowlerException e) {
                throw new AssertionError(name, e);
            }
            compared += quick.provisional() ? 1 : 0;
        }
        assertThat(compared).isGreaterThan(CASES / 20);
    }

    /** Beside the column v is k, whose values may show how those of v are meant, or the opposite. */
    private Path randomTable(SplittableRandom random, Kind kind, String odd) throws IOException {
        String row =
                pick(random, "%2$s,%1$s\n~%1$s,%2$s\n~%1$s;%2$s\r\n~%2$s;%1$s\n~\"%1$s\",\"%2$s\"\n~%2$s\t%1$s\n", "~");
        String others =
                random.nextBoolean() ? "1~1~" : kind.quoted() ? "13.01.2024~01.02.2024~01.13.2024" : "1,5~1.5~1";
        String other = pick(random, others, "~");
        if (random.nextInt(4) == 0) {
            wanted.put("k", Types.StringType.get());
        }
        String last = row.formatted(odd, random.nextBoolean() ? other : pick(random, others, "~"));
        return write(
                "a.csv",
                row.formatted("v", "k")
                        + row.formatted(kind.plain(), other).repeat(PLAIN_ROWS)
                        + (random.nextBoolean() ? last : last.stripTrailing()));
    }

    private static String table(String usual, String last) {
        return "a;b\n" + (usual + "\n").repeat(PLAIN_ROWS) + last + "\n";
    }

    private Reading csvQuickly(String text) throws IOException {
        return read(false, List.of(write("a.csv", text)));
    }

    private void assertQuick(String text, String lastRow) throws IOException {
        List<Path> file = List.of(write("a", text));
        Reading quick = read(false, file);
        assertThat(quick.provisional()).as(lastRow).isTrue();
        assertThat(quick.rows()).endsWith(lastRow);
        assertAlike(quick, read(true, file), lastRow);
    }

    private Path jsonLines(SplittableRandom random, Kind kind, String odd) throws IOException {
        String row = pick(random, "{\"k\":1,\"v\":%s}\n~{\"k\":1,\"v\":%s}\n~{\"s\":{\"v\":%s}}\n~{\"l\":[%s]}\n", "~");
        Optional.ofNullable(wanted.get("v")).ifPresent(type -> wanted.putAll(Map.of("s.v", type, "l.element", type)));
        UnaryOperator<String> spell = text -> text.isEmpty() ? "null" : kind.quoted() ? '"' + text + '"' : text;
        String last = random.nextInt(4) == 0 ? pick(random, JSON, "~") : spell.apply(odd);
        return write("a.jsonl", row.formatted(spell.apply(kind.plain())).repeat(PLAIN_ROWS) + row.formatted(last));
    }

    private static String pick(SplittableRandom random, String choices, String separator) {
        String[] all = choices.split(separator, -1);
        return all[random.nextInt(all.length)];
    }

    private static void assertAlike(Reading quick, Reading careful, String name) {
        assertThat(quick.columns()).as(name).isEqualTo(careful.columns());
        assertThat(quick.notices()).as(name).isEqualTo(careful.notices());
        assertThat(quick.problems()).as(name).isEqualTo(careful.problems());
        assertThat(quick.rows().size()).as(name).isEqualTo(careful.rows().size());
        assertThat(quick.rows().stream().distinct())
                .as(name)
                .isEqualTo(careful.rows().stream().distinct().toList());
    }
}
