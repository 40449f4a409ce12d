package dev.growler.tests.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The dialects of CSV: each is either read as its writer meant it, or refused with the option that decides. */
class CsvLayoutTest extends Inputs {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "k;v\na;1;\nb;2;\n",
                "k;v;\na;1\nb;2\n",
                "k|v\na|1||\nb|2||\n",
                "k\tv\na\t1\t\nb\t2\t\n",
                "# one\n# two\nk;v\na;1\n# three\nb;2\n",
                "#by Al, Bo, Cy\n\nk,v\n#\na,1\nb,2\n# the \"end",
                "// one\n// two\n// three\nk;v\na;1\nb;2\n"
            })
    void findsTheTable(String text) throws IOException {
        Reading reading = csv(text);
        assertThat(reading.columns()).isEqualTo("k VARCHAR, v BIGINT");
        assertThat(reading.rows()).containsExactly("a|1", "b|2");
        assertThat(reading.problems()).isEmpty();
    }

    @Test
    void aSingleRowMayEndWithASemicolon() throws IOException {
        assertThat(csv("k;v\na;1;\n").rows()).containsExactly("a|1");
    }

    @Test
    void aLineThatMayBeARowIsNeverTakenForAComment() throws IOException {
        assertThat(csv("#,name\n1,a\n#2,b\n").rows()).containsExactly("1|a", "#2|b");
        assertThat(csv("color,n\n#fff,1\n").rows()).containsExactly("#fff|1");
        assertThat(csv("k,v\na,1\n# note\n").problems())
                .singleElement()
                .asString()
                .contains("comment = '#'");
        String text = "# colors\ncolor,n\n#fff,1\nred,2\n";
        assertThatThrownBy(() -> csv(text)).hasMessageContainingAll("line 3", "comment = '#'");
        assertThatThrownBy(() -> csv("# by Al, Bo\nk,v\na,b\n")).hasMessageContainingAll("line 1", "comment");
        assertThatThrownBy(() -> csv("# ids\nid\n1\n")).hasMessageContaining("comment");
        options.put("comment", "");
        assertThat(csv(text).rows()).containsExactly("#fff|1", "red|2");
        options.put("comment", "#");
        assertThat(csv(text).rows()).containsExactly("red|2");
    }

    @Test
    void aCommentStartsALineOutsideQuotes() throws IOException {
        options.put("comment", ";");
        Reading reading = csv("k,v\n; it's, \"open\n1,\"a\n;b\"\n2,c;d\n3\n");
        assertThat(reading.rows()).containsExactly("1|a\n;b", "2|c;d");
        assertThat(reading.problems()).singleElement().asString().startsWith("6|");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "7,Elm,2025-01-02\n",
                "true,Al\nfalse,Bo\n",
                "Al,al@example.org\n",
                "7,Elm,1.5\n8,Oak,n/a\n",
                "7,A1\n8,22\n9,B3\n"
            })
    void dataIsNotTakenForAHeader(String text) {
        assertThatThrownBy(() -> csv(text)).hasMessageContaining("header = false");
    }

    @Test
    void aSingleLineOfWordsIsAHeaderWithANotice() throws IOException {
        assertThat(csv("Al,Rome\n").notices()).singleElement().asString().contains("header = false");
    }

    @Test
    void aCommentIsNotTakenForAHeader() throws IOException {
        for (String text : new String[] {"-- a\n-- b\nname;city\nAl;Rome\n", "% x\nid\n1\n", "# only\n# comments\n"}) {
            assertThatThrownBy(() -> csv(text)).hasMessageContaining("looks like a comment");
        }
        assertThat(csv("% done\n1\n").rows()).containsExactly("1");
    }

    @Test
    void anUnnamedColumnKeepsItsPlace() throws IOException {
        assertThat(csv(",k,,v,\n0,a,x,1,\n1,b,,2,\n").rows()).containsExactly("0|a|x|1", "1|b|NULL|2");
    }

    @Test
    void readsSparksBackslashes() throws IOException {
        assertThat(csv("k,v\n1,\"a \\\"b\\\"\"\n2,\"c,\\\\\"\n3,d\\\\e\n").rows())
                .containsExactly("1|a \"b\"", "2|c,\\", "3|d\\\\e");
        assertThat(csv("k,v\n" + "1,x\n".repeat(100) + "2,\"5\\\"\"\n").rows()).endsWith("2|5\"");
        assertThat(csv("k,v\n1,\"C:\\\"\n2,\"a\\\"\"b\"\n").rows()).containsExactly("1|C:\\", "2|a\\\"b");
        options.put("header", "false");
        assertThat(csv("1;\"\\\"a\\\";b\"\n").rows()).containsExactly("1|\"a\";b");
    }

    @Test
    void readsPostgresTextFormat() throws IOException {
        options.put("header", "false");
        assertThat(csv("1\ta\\tb\\nc\\\\N\n2\t\\N\n3\t\n\\N\t\\N\n5\t\"x\" y\n").rows())
                .containsExactly("1|a\tb\nc\\N", "2|NULL", "3|", "NULL|NULL", "5|\"x\" y");
        assertThat(csv("1\tC:\\new\\one\n").rows()).containsExactly("1|C:\\new\\one");
        String quoted = "1\t\"x\"\n2\t\\N\n";
        assertThatThrownBy(() -> csv(quoted)).hasMessageContainingAll("line 1", "escape");
        options.putAll(Map.of("quote", "", "escape", "\\"));
        assertThat(csv(quoted + "3\ta\\\tb\n").rows()).containsExactly("1|\"x\"", "2|NULL", "3|a\tb");
    }

    @Test
    void anExportWithoutASignOfItsWriterIsNotGuessed() throws IOException {
        String postgres = "1\ta\\tb\n";
        String empty = "1\ta\n2\t\n";
        String spark = "1,\"a,\\\\b\"\n";
        assertThat(csv("k\tv\n" + postgres).notices())
                .singleElement()
                .asString()
                .contains("line 2", "escape = '\\'");
        assertThat(csv("k,v\n" + spark).notices()).singleElement().asString().contains("line 2", "escape = '\\'");
        assertThatThrownBy(() -> read(write("part-00000-1f-c000.csv", "k,v\n" + spark)))
                .hasMessageContaining("Spark");

        options.put("header", "false");
        assertThatThrownBy(() -> csv(postgres)).hasMessageContainingAll("line 1", "escape = ''", "PostgreSQL");
        assertThatThrownBy(() -> csv(empty)).hasMessageContainingAll("line 2", "null = ''", "PostgreSQL");
        assertThatThrownBy(() -> csv(spark)).hasMessageContainingAll("line 1", "escape = ''", "Spark");
        assertThat(csv(postgres + "2\t\n\\.\n").rows()).containsExactly("1|a\tb", "2|");
        assertThat(csv(empty + "\tb\n").rows()).containsExactly("1|a", "2|NULL", "NULL|b");
        assertThat(csv(empty.replace("\n", "\r\n")).rows()).containsExactly("1|a", "2|NULL");
        assertThat(csv(spark + "2,\"\"\"\"\n").rows()).containsExactly("1|a,\\\\b", "2|\"");

        options.put("escape", "");
        assertThat(csv(postgres).rows()).containsExactly("1|a\\tb");
        options.put("escape", "\\");
        assertThat(csv(spark).rows()).containsExactly("1|a,\\b");
        options.put("quote", "");
        assertThat(csv(postgres + empty).rows()).containsExactly("1|a\tb", "1|a", "2|");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "k,v\r\na,1\r\n,\r\nb,2\r\n,\r\n",
                "\ufeffk,v\na,1\n,\nb,2\n",
                "k,v\na,1\nb,2\n,\n,\n",
                "k,v\na,1\n,\nb,2\n\n",
                "Title,\n,\nk,v\na,1\n,\nb,2\n",
                "k,v,\na,1,\n,,\nb,2,\n"
            })
    void theEmptyRowsOfSpreadsheetsAddNoRows(String text) throws IOException {
        assertThat(csv(text).rows()).containsExactly("a|1", "b|2");
    }

    @Test
    void theEmptyRowsOfExportsAreNulls() throws IOException {
        assertThat(csv("k,v\n,\na,1\n").rows()).containsExactly("NULL|NULL", "a|1");
        assertThat(csv("k,v\n\"\",1\n,\n,\n").rows()).containsExactly("|1", "NULL|NULL", "NULL|NULL");
        assertThat(csv("v\n1\n\n2\n").rows()).containsExactly("1", "NULL", "2");
        assertThatThrownBy(() -> csv("v\n1\n\n")).hasMessageContainingAll("line 3", "skip_empty_rows");

        options.put("skip_empty_rows", "true");
        assertThat(csv("k,v\n,\na,1\n").rows()).containsExactly("a|1");
        options.put("skip_empty_rows", "false");
        assertThat(csv("v\r\n1\r\n\r\n").rows()).containsExactly("1", "NULL");
        options.clear();
        options.put("header", "false");
        assertThat(csv(",\na,1\n").rows()).containsExactly("NULL|NULL", "a|1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Report,,\n", "Report,,\n,,\n", "Report\n", ",Sales,\n", "Report,,\nYear,2025,\n,,\n"})
    void yearsBelowATitleAreTheHeader(String title) throws IOException {
        for (String delimiter : new String[] {",", ";"}) {
            Reading reading = csv((title + "k,2023,2024\na,1,2\nb,3,4\n").replace(",", delimiter));
            assertThat(reading.columns()).isEqualTo("k VARCHAR, 2023 BIGINT, 2024 BIGINT");
            assertThat(reading.rows()).containsExactly("a|1|2", "b|3|4");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Report,\nname,city\nAl,Rome\n",
                "Report,,\nk,2024-01-31,2024-02-29\na,1,2\n",
                "Version,2,\nname,city,land\nAl,Rome,Italy\n",
                "#version,2\nname,city\nAl,Rome\n",
                "#source,web\nname,2024\nAl,1\n",
                "// made by Al,\nname,city\nAl,Rome\n"
            })
    void whatMayStandAboveTheHeaderIsNotTakenForIt(String text) {
        assertThatThrownBy(() -> csv(text)).hasMessageContainingAll("line 1", "skip");
    }

    @Test
    void aHeaderMayBeSparseOrStartWithAHash() throws IOException {
        assertThat(csv(",a,b\nx,2000,1999\ny,5,7\nz,1,2\n").rows()).hasSize(3);
        assertThat(csv("#chrom,pos\nchr1,5\n").rows()).containsExactly("chr1|5");
    }

    @ParameterizedTest
    @CsvSource({
        "1, 2E5",
        "1, 007",
        "1, 2024-01-31",
        "2024-01-31 10:00:00, 2024-01-31 10:00:00Z",
        "2024-01-31 10:00:00, 2024-01-31 10:00:00.123456789"
    })
    void aNoticeNamesTheOneValueThatMakesAColumnText(String usual, String odd) throws IOException {
        Reading reading = csv("v\n" + usual + "\n" + odd + "\n" + usual + "\n");
        assertThat(reading.columns()).isEqualTo("v VARCHAR");
        assertThat(reading.notices()).singleElement().asString().contains("line 3", "'" + odd + "'", "types");
    }

    @Test
    void takesOtherQuotesAndEscapes() throws IOException {
        options.put("quote", "'");
        assertThat(csv("k,v\n'a,''b',\"c\n").rows()).containsExactly("a,'b|\"c");
        options.put("escape", "^");
        assertThat(csv("k,v\n'a^'^^^b',c^'\n").rows()).containsExactly("a'^^b|c^'");
        options.put("delimiter", "^");
        assertThatThrownBy(() -> csv("k\n")).hasMessageContaining("must differ");
    }

    @Test
    void aQuotedEmptyCellIsAnEmptyString() throws IOException {
        String text = "n,v\n1,\"\"\n2,\n\"\",x\n,\"\"\n";
        assertThat(csv(text).rows()).containsExactly("1|", "2|NULL", "NULL|x", "NULL|");
        assertThat(csv("\"n\",\"v\"\n\"1\",\"\"\n\"\",\"\"\n\"2\",\"x\"\n").rows())
                .containsExactly("1|NULL", "2|x");
        options.put("null", "");
        assertThat(csv(text).rows()).startsWith("1|NULL", "2|NULL");
        options.clear();
        options.put("header", "false");
        wanted.put("column1", Types.StringType.get());
        assertThat(csv("\"\"\n\"a,b\"\n").rows()).containsExactly("", "a,b");
    }

    @Test
    void digitsAroundAnEAreACode() throws IOException {
        for (String code : new String[] {"12E0345", "4711e2", "1E5", "0e12"}) {
            assertThat(csv("v\n" + code + "\n7\n").rows()).containsExactly(code, "7");
        }
        assertThat(csv("v\n1e3\n1.5E3\n12E+3\n25e-1\n").columns()).isEqualTo("v DOUBLE");
    }

    @Test
    void aRowWithACellTooManyIsNotTakenForAComment() {
        assertThatThrownBy(() -> csv("# exported\ntag,n\nfoo,1\n#bar,1,200\nbaz,3\n"))
                .hasMessageContainingAll("line 4", "comment = '#'");
    }

    @Test
    void namesThatDifferOnlyInCaseNeedOneOrder() throws IOException {
        Path first = write("1.csv", "e,E\nlow,high\n");
        assertThat(read(first, write("2.csv", "e,E\nl,h\n")).rows()).containsExactly("low|high", "l|h");
        Path swapped = write("3.csv", "E,e\nh,l\n");
        assertThatThrownBy(() -> read(first, swapped))
                .hasMessageContaining(swapped + ": it has the columns [E, e] where another file has [e, E]");
    }
}
