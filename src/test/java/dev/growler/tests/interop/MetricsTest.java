package dev.growler.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The counts and bounds in manifests, by which every engine skips files. */
class MetricsTest extends LakeTest {
    /** DuckDB gives such a row group no bounds of its own, and the file's must not be those of the other groups. */
    @ParameterizedTest
    @ValueSource(ints = {0, 5000, 9998})
    void boundsEncloseAnOddRowGroup(int odd) throws Exception {
        lake.run("""
                CREATE TABLE t TBLPROPERTIES (
                    'write.parquet.row-group-size-bytes' = '1000', 'write.metadata.metrics.default' = 'full') AS
                SELECT id, x, x::FLOAT AS y, {'x': x} AS inside, s, encode(s) AS b
                FROM (SELECT range::INTEGER AS id,
                             CASE range - %1$d WHEN 0 THEN 'NaN'::DOUBLE WHEN 1 THEN -1e9 ELSE range END AS x,
                             CASE range - %1$d WHEN 0 THEN repeat('é', 500) WHEN 1 THEN '!' ELSE 'm' || range END AS s
                      FROM range(10000))""".formatted(odd));

        assertThat(Footer.of(onlyFile()).getBlocks()).hasSizeGreaterThan(2);
        FileAudit.check(lake, "t");
        assertThat(onlyFile().nanValueCounts().values()).containsExactly(1L, 1L, 1L);
        for (String condition : List.of("x < 0", "x > 1e9", "isnan(y)", "inside.x > 1e9", "s > 'z'", "s < 'a'")) {
            assertThat(lake.query("SELECT id FROM t WHERE " + condition))
                    .as(condition)
                    .hasSize(1);
        }
        for (Filter filter : List.of(
                lake.filters("t", "x", "-1e9").get(0),
                lake.filters("t", "s", "'!'").get(0),
                lake.filters("t", "s", "repeat('é', 500)").get(0))) {
            assertThat(new JavaReader().ids(lake, "t", filter)).as(filter.sql()).hasSize(1);
        }
    }

    @Test
    void anOrdinaryValueIsItsOwnBounds() throws Exception {
        List<Sample> samples = Sample.except(Sample.UUID);
        lake.run("CREATE TABLE t (%s) AS %s WHERE id IN (2, 13)"
                .formatted(Sample.definitions(samples), Sample.query(samples)));

        for (Sample sample : samples.stream().filter(Sample::isPrimitive).toList()) {
            Types.NestedField field = lake.table("t").schema().findField(sample.column());
            Object value =
                    lake.filters("t", sample.column(), sample.ordinary()).get(0).value();
            String text = Values.text(field.type(), value);
            assertThat(metrics(sample.column())).isEqualTo("2 1 %s %s", text, text);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            none         | - - - -
            counts       | 3 1 - -
            truncate(2)  | 3 1 'ab' 'é😁'
            truncate(16) | 3 1 'abcdefghijklmnop' 'é😀z'
            full         | 3 1 'abcdefghijklmnopq' 'é😀z'
            """)
    void aColumnFollowsItsMode(String mode, String expected) throws Exception {
        lake.run("""
                CREATE TABLE t TBLPROPERTIES (
                    'write.metadata.metrics.default' = 'counts',
                    'write.metadata.metrics.column.s' = '%1$s', 'write.metadata.metrics.column.inside.s' = '%1$s') AS
                SELECT s, {'s': s} AS inside, s AS other FROM (VALUES ('abcdefghijklmnopq'), ('é😀z'), (NULL)) v(s)
                """.formatted(mode));

        assertThat(metrics("s")).isEqualTo(expected);
        assertThat(metrics("inside.s")).isEqualTo(expected);
        assertThat(metrics("other")).isEqualTo("3 1 - -");
    }

    @Test
    void longTextKeepsItsBounds() throws Exception {
        lake.run("CREATE TABLE t AS FROM (VALUES (repeat('a', 1000)), (repeat('b', 1000))) v(s)");

        assertThat(metrics("s")).isEqualTo("2 0 '%s' '%sc'", "a".repeat(16), "b".repeat(15));
    }

    /** The numbers of values and of NULLs, and the two bounds. */
    private String metrics(String column) throws IOException {
        Schema schema = lake.table("t").schema();
        Types.NestedField field = schema.findField(column);
        DataFile file = onlyFile();
        return String.join(
                " ",
                count(file.valueCounts(), field),
                count(file.nullValueCounts(), field),
                bound(file.lowerBounds(), field),
                bound(file.upperBounds(), field));
    }

    private static String count(Map<Integer, Long> counts, Types.NestedField field) {
        return counts != null && counts.containsKey(field.fieldId())
                ? counts.get(field.fieldId()).toString()
                : "-";
    }

    private static String bound(Map<Integer, ByteBuffer> bounds, Types.NestedField field) {
        return bounds != null && bounds.containsKey(field.fieldId())
                ? Values.text(field.type(), Conversions.fromByteBuffer(field.type(), bounds.get(field.fieldId())))
                : "-";
    }

    private DataFile onlyFile() throws IOException {
        List<DataFile> files = lake.files("t");
        assertThat(files).hasSize(1);
        return files.get(0);
    }
}
