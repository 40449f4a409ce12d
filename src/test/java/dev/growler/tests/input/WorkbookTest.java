package dev.growler.tests.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.common.GrowlerException;
import dev.growler.tests.Warehouse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Workbooks, written here as the XML that they are made of. */
class WorkbookTest extends Inputs {
    private static final String RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    private static final String RICH =
            "<si><r><rPr><b/></rPr><t>Tokyo</t></r><r><t> Tower</t></r><rPh><t>guide</t></rPh></si>";
    private static final String STYLES = """
            <styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/>
            <numFmt numFmtId="165" formatCode="0.0 &quot;days&quot;"/>
            <numFmt numFmtId="166" formatCode="000\\-00\\-0000"/><numFmt numFmtId="167" formatCode="[mm]"/>
            <numFmt numFmtId="168" formatCode="0.00 USD"/><numFmt numFmtId="169" formatCode="[$-409]mm:ss.00;@"/></numFmts>
            <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
            <cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="22"/><xf numFmtId="21"/><xf numFmtId="164"/>
            <xf numFmtId="165"/><xf numFmtId="166"/><xf numFmtId="167"/><xf numFmtId="168"/><xf numFmtId="169"/></cellXfs>
            <dxfs><dxf><numFmt numFmtId="165" formatCode="yyyy-mm-dd"/></dxf></dxfs></styleSheet>""";

    @Test
    void formatsTellDatesAndCodesFromNumbers() throws IOException {
        Reading reading = read(workbook(sheet(
                "'Report",
                "",
                "'day|'at|'time|'zip|'span|'ok|'sum",
                "45322@1|45322.5@2|0.75@3|501@4|12.300000000000001@5|<c t='b'><v>1</v></c>|<c><f>1+2</f><v>3</v></c>",
                "",
                "45323@1")));
        assertThat(reading.columns())
                .isEqualTo("day DATE, at TIMESTAMP, time TIME, zip VARCHAR, span DOUBLE, ok BOOLEAN, sum BIGINT");
        assertThat(reading.rows())
                .containsExactly(
                        "2024-01-31|2024-01-31 12:00:00|18:00:00|00501|12.3|true|3",
                        "2024-02-01|NULL|NULL|NULL|NULL|NULL|NULL");
    }

    @Test
    void aTitleOrACommentIsNotTakenForTheHeader() throws IOException {
        assertThat(read(workbook(sheet("'Report", "'k|2023|2024", "'a|1|2"))).columns())
                .isEqualTo("k VARCHAR, 2023 BIGINT, 2024 BIGINT");
        for (String above : List.of("'Report", "'#version|2")) {
            assertThatThrownBy(() -> read(workbook(sheet(above, "'name|'city", "'Al|'Rome"))))
                    .hasMessageContainingAll("line 1", "skip");
        }
    }

    @Test
    void aCodeIsItsOwnNumberInANumericColumn() throws IOException {
        wanted.put("n", Types.LongType.get());
        assertThat(read(workbook(sheet("'n", "12345678@6", "501@4"))).rows()).containsExactly("12345678", "501");
    }

    @Test
    void errorsAndFormulasWithoutResultsAreNotEmptyCells() throws IOException {
        wanted.put("n", Types.LongType.get());
        Reading reading = read(workbook(
                sheet("'n", "1", "<c t='e'><v>#DIV/0!</v></c>", "<c><f>A2*2</f></c>", "2", "<c><f>A2</f><v/></c>")));
        assertThat(reading.rows()).containsExactly("1", "2");
        assertThat(reading.problems())
                .satisfiesExactly(
                        problem -> assertThat(problem).isEqualTo("3|n|#DIV/0!|it is not a number"),
                        problem -> assertThat(problem).startsWith("4|").contains("column 1 has no stored result"),
                        problem -> assertThat(problem).startsWith("6|").contains("column 1 has no stored result"));
        assertThatThrownBy(() -> read(workbook(sheet("'a|<c><f>A1</f></c>", "1|2"))))
                .hasMessageContaining("a.xlsx, line 1: the formula in column 2 has no stored result");
    }

    @Test
    void theZeroOfAWriterThatCalculatesNothingIsNoResult() throws IOException {
        Map<String, String> parts = parts(sheet("'n", "0", "<c><f>1+1</f><v>0</v></c>"));
        assertThat(read(zip(parts)).rows()).containsExactly("0", "0");
        parts.compute(
                "xl/workbook.xml",
                (name, xml) -> xml.replace("</sheets>", "</sheets><calcPr calcId='124519' fullCalcOnLoad='1'/>"));
        assertThat(read(zip(parts)).problems()).singleElement().asString().contains("has no stored result");
    }

    @Test
    void emptyResultsAreNullAndAddNoRows() throws IOException {
        String empty = "<c t='str'><f>IF(A1,1,\"\")</f><v></v></c>";
        Reading reading = read(workbook(sheet("'a|'b", "1|2", "3|" + empty, empty + "|" + empty)));
        assertThat(reading.columns()).isEqualTo("a BIGINT, b BIGINT");
        assertThat(reading.rows()).containsExactly("1|2", "3|NULL");
    }

    @Test
    void cellsAreReadAsExcelShowsThem() throws IOException {
        String[][] cells = {
            {"0.30000000000000004", "0.3"},
            {"<c><v>1.0999999999999999E-2</v></c>", "0.011"},
            {"9007199254740993", "9007199254740993"},
            {"<c><v>1.2345678901234567E+18</v></c>", "1234567890123456700"},
            {"<c><v>1.2345678901234501E+18</v></c>", "1234567890123450000"},
            {"<c s='99'><v>7</v></c>", "7"},
            {"1234567@4", "1234567"},
            {"12345678@6", "012-34-5678"},
            {"1.5@7", "36:00:00"},
            {"<c s='7'><v>-0.25</v></c>", "-06:00:00"},
            {"12.5@8", "12.5"},
            {"0.0625@9", "01:30:00"},
            {"45322.5@3", "2024-01-31 12:00:00"},
            {"59@1", "1900-02-28"},
            {"61@1", "1900-03-01"},
            {"<c t='b'><v>true</v></c>", "true"},
            {"<c t='d' s='1'><v>2024-03-17T00:00:00.000Z</v></c>", "2024-03-17"},
            {"<c t='d'><v>2024-03-17T10:29:59.99999999650754025</v></c>", "2024-03-17 10:30:00"},
            {"<c t='d' s='3'><v>1899-12-31T10:30:00</v></c>", "10:30:00"},
            {"<c t='d'><v>PT36H</v></c>", "36:00:00"},
            {"<c t='s'><v>1</v></c>", "Tokyo Tower"},
            {"<c t='inlineStr'>" + RICH.replace("si>", "is>") + "</c>", "Tokyo Tower"},
            {"<c t='inlineStr'><v>plain</v></c>", "plain"},
            {"<c><is><t>a &amp; <![CDATA[<b>]]></t></is></c>", "a & <b>"},
            {"<c t='str'><f>A1</f><v>a_x000A_b_x00e9__x005F_x0041_</v></c>", "a\nb\u00e9_x0041_"}
        };
        wanted.put("v", Types.StringType.get());
        Stream<String> rows = Stream.concat(Stream.of("'v"), Stream.of(cells).map(cell -> cell[0]));
        assertThat(read(workbook(sheet(rows.toArray(String[]::new)))).rows())
                .isEqualTo(Stream.of(cells).map(cell -> cell[1]).toList());
    }

    @Test
    void textCellsKeepTheirSpelling() throws IOException {
        Path book = workbook(sheet(
                "'section|'flag|'n|'version|'day",
                "'1.10|'TRUE|'12|'1.10.2020|'2024-01-31",
                "'1.1|'FALSE|'13|'13.1.2020|45323@1"));
        wanted.put("n", Types.LongType.get());
        Reading reading = read(book);
        assertThat(reading.columns()).isEqualTo("section VARCHAR, flag VARCHAR, n BIGINT, version VARCHAR, day DATE");
        assertThat(reading.rows())
                .containsExactly("1.10|TRUE|12|1.10.2020|2024-01-31", "1.1|FALSE|13|13.1.2020|2024-02-01");
        assertThat(reading.notices()).anyMatch(notice -> notice.contains("'1.10' in a text cell"));
        options.put("date_format", "%d.%m.%Y");
        options.put("decimal_separator", ",");
        assertThat(read(workbook(sheet("'a|'b", "'1,50|'01.10.2020"))).rows()).containsExactly("1.5|2020-10-01");
    }

    @Test
    void numbersInTextCellsRankRowsAsNumbers(@TempDir Path lake) throws Exception {
        Path book = workbook(sheet("'id|'version", "1|'10", "1|'9"));
        try (var warehouse = new Warehouse(lake)) {
            warehouse.run(
                    "COPY INTO t FROM '%s' WITH (mode = 'delete-insert', primary_key = 'id', dedup_sort = 'version DESC')"
                            .formatted(book));
            assertThat(warehouse.rows("SELECT version FROM t")).containsExactly("10");
        }
    }

    @Test
    void rowsAndCellsNeedNoAddresses() throws IOException {
        options.put("header", "false");
        Path book = workbook("""
                <row><c><v>1</v></c><c/><c><v>2</v></c></row>
                <row><c r='B2'><v>3</v></c><c><v>4</v></c></row>
                <row r='7'><c r='C7'><v>6</v></c><c r='A7'><v>5</v></c></row>
                <row><c><v>7</v></c></row>""");
        assertThat(read(book).rows()).containsExactly("1|NULL|2", "NULL|3|4", "5|NULL|6", "7|NULL|NULL");
    }

    @Test
    void partsAreFoundHoweverTheyAreNamed() throws IOException {
        Map<String, String> parts = parts(sheet("'a|'b", "<c t='s'><v>0</v></c>|45322@1"));
        parts.put("XL\\My Sheet.xml", parts.remove("xl/s0.xml"));
        parts.put("texts.xml", parts.remove("xl/sharedStrings.xml"));
        parts.remove("xl/styles.xml");
        parts.put("xl/_rels/workbook.xml.rels", """
                <Relationships><Relationship Id='r0' Type='%1$s/worksheet' Target='/xl/my%%20sheet.xml'/>
                <Relationship Id='t' Type='%1$s/sharedStrings' Target='../texts.xml'/>
                <Relationship Id='s' Type='%1$s/styles' Target='styles.xml'/></Relationships>""".formatted(RELATION));
        assertThat(read(zip(parts)).rows()).containsExactly("Ada|45322");
    }

    @Test
    void strictWorkbooksAndThe1904CalendarAreRead() throws IOException {
        Map<String, String> parts = parts(sheet("'a|'b", "<c t='s'><v>0</v></c>|1@1"));
        parts.replaceAll((name, xml) -> xml.replace(RELATION, "http://purl.oclc.org/ooxml/officeDocument/relationships")
                .replace("<sheets>", "<workbookPr date1904='true'/><sheets>")
                .replaceAll("<(/?)(?=[a-z])", "<$1x:")
                .replaceFirst("<x:\\w+", "$0 xmlns:x='http://purl.oclc.org/ooxml/spreadsheetml/main'"));
        assertThat(read(zip(parts)).rows()).containsExactly("Ada|1904-01-02");
    }

    @Test
    void damageIsNamed() throws IOException {
        Map.of(
                        sheet("'a", "<c t='s'><v>9</v></c>"),
                        "a shared text that is missing",
                        sheet("'a", "'b & c"),
                        "its part /xl/s0.xml is damaged",
                        sheet("'a", "1") + sheet("2"),
                        "row 1 of its sheet 'S0' is out of order",
                        "<row><c r='A1'><v>1</v></c><c r='A1'><v>2</v></c></row>",
                        "two values for column 1",
                        "<row><c r='?'/></row>",
                        "no valid address",
                        "<a>".repeat(100),
                        "nested more than 64 levels",
                        "<row><c t='str'><v>" + "x".repeat(16_000_001) + "</v></c></row>",
                        "longer than the limit")
                .forEach((sheet, reason) ->
                        assertThatThrownBy(() -> read(workbook(sheet))).hasMessageContainingAll("a.xlsx", reason));
    }

    @Test
    void aChangedByteGivesTheSameRowsOrAnErrorThatNamesTheFile() throws IOException {
        byte[] sound = Files.readAllBytes(workbook(sheet("'a|'b", "<c t='s'><v>0</v></c>|45322@1")));
        var random = new Random(1);
        for (int i = 0; i < 40; i++) {
            byte[] bytes = sound.clone();
            // The archive's directory, at its end, has no checksum.
            bytes[random.nextInt(bytes.length / 2)] ^= (byte) (1 << random.nextInt(8));
            try {
                assertThat(read(write("a.xlsx", bytes)).rows()).containsExactly("Ada|2024-01-31");
            } catch (GrowlerException e) {
                assertThat(e).hasMessageContainingAll("a.xlsx", "Cannot read").hasMessageNotContaining("Exception");
            }
        }
    }

    @Test
    void oneOfSeveralSheetsHasToBeChosen() throws IOException {
        assertThat(read(workbook("", sheet("'a", "1"))).rows()).containsExactly("1");
        Path two = workbook(sheet("'a", "1"), sheet("'a", "2"));
        assertThatThrownBy(() -> read(two)).hasMessageContainingAll("'S0', 'S1'", "sheet =");
        options.put("sheet", "s1");
        assertThat(read(two).rows()).containsExactly("2");
        options.put("sheet", "S2");
        assertThatThrownBy(() -> read(two)).hasMessageContaining("no sheet 'S2'");
    }

    @Test
    void aSheetOfNotesIsPassedOver() throws IOException {
        assertThat(read(workbook(sheet("'Read me", "'Exported monthly"), sheet("'a|'b", "1|2")))
                        .rows())
                .containsExactly("1|2");
    }

    @Test
    void eachSheetIsLoadedOnce(@TempDir Path lake) throws Exception {
        String load =
                "COPY INTO t FROM '%s' WITH (sheet = '%%s')".formatted(workbook(sheet("'a", "1"), sheet("'a", "2")));
        try (var warehouse = new Warehouse(lake)) {
            for (String sheet : List.of("S0", "S1", "s1")) {
                warehouse.run(load.formatted(sheet));
            }
            assertThat(warehouse.rows("FROM t")).containsExactly("1", "2");
        }
    }

    @Test
    void otherFilesAreRefused() {
        assertThatThrownBy(() -> read(write("a.xlsx", "a,b\n1,2\n"))).hasMessageContaining("not a sound xlsx workbook");
    }

    /** Cells stand between bars: XML, text after an apostrophe, or a number that may have a style after an at sign. */
    private static String sheet(String... rows) {
        var xml = new StringBuilder();
        for (int row = 1; row <= rows.length; row++) {
            xml.append("<row r='").append(row).append("'>");
            char column = 'A';
            for (String cell : rows[row - 1].isEmpty() ? new String[0] : rows[row - 1].split("\\|", 0)) {
                String element = cell.replaceFirst("^'(.*)", "<c t='inlineStr'><is><t>$1</t></is></c>")
                        .replaceFirst("^([\\d.]+)@(\\d)", "<c s='$2'><v>$1</v></c>")
                        .replaceFirst("^[\\d.]+", "<c><v>$0</v></c>");
                xml.append(element.replaceFirst("<c", "<c r='" + column++ + row + "'"));
            }
            xml.append("</row>");
        }
        return xml.toString();
    }

    private Path workbook(String... sheets) throws IOException {
        return zip(parts(sheets));
    }

    private static Map<String, String> parts(String... sheets) {
        var parts = new LinkedHashMap<String, String>();
        var listed = new StringBuilder();
        var relations = new StringBuilder();
        for (int i = 0; i < sheets.length; i++) {
            listed.append("<sheet name='S%1$s' sheetId='%1$s' r:id='r%1$s'/>".formatted(i));
            relations.append(
                    "<Relationship Id='r%1$s' Type='%2$s/worksheet' Target='s%1$s.xml'/>".formatted(i, RELATION));
            parts.put("xl/s" + i + ".xml", "<worksheet><sheetData>" + sheets[i] + "</sheetData></worksheet>");
        }
        parts.put(
                "xl/workbook.xml", "<workbook xmlns:r='%s'><sheets>%s</sheets></workbook>".formatted(RELATION, listed));
        parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + relations + "</Relationships>");
        parts.put("xl/styles.xml", STYLES);
        parts.put("xl/sharedStrings.xml", "<sst><si><t>Ada</t></si>" + RICH + "</sst>");
        return parts;
    }

    private Path zip(Map<String, String> parts) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
        return write("a.xlsx", bytes.toByteArray());
    }
}
