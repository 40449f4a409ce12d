package dev.growler.tests.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Warehouse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Workbooks, written here as the XML that they are made of. */
class WorkbookTest extends Inputs {
    private static final String TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.";
    private static final String RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    private static final String STYLES = """
            <styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/>
            <numFmt numFmtId="165" formatCode="0.0 &quot;days&quot;"/></numFmts>
            <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="22"/><xf numFmtId="21"/><xf numFmtId="164"/>
            <xf numFmtId="165"/></cellXfs></styleSheet>""";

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
    void errorsAndFormulasWithoutValuesAreNotEmptyCells() throws IOException {
        wanted.put("n", Types.LongType.get());
        Reading reading = read(workbook(sheet("'n", "1", "<c t='e'><v>#DIV/0!</v></c>", "<c><f>A2*2</f></c>")));
        assertThat(reading.problems())
                .containsExactly("3|n|#DIV/0!|it is not a number", "4|n|=A2*2|it is not a number");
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
                "[Content_Types].xml",
                "<Types><Override PartName='/xl/workbook.xml' ContentType='%1$ssheet.main+xml'/><Override PartName='/xl/styles.xml' ContentType='%1$sstyles+xml'/></Types>"
                        .formatted(TYPE));
        parts.put(
                "xl/workbook.xml", "<workbook xmlns:r='%s'><sheets>%s</sheets></workbook>".formatted(RELATION, listed));
        parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + relations + "</Relationships>");
        parts.put("xl/styles.xml", STYLES);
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
