package dev.growler.tests.interop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files are laid out as the table's definition and properties say. */
@Tag("long")
class FileLayoutTest extends LakeTest {
    /** About 1.2 MB, in no order, that hardly compress. */
    private static final String NOISE = """
            SELECT range::INTEGER AS id, range % 2 AS part, nullif(hash(range) % 1000, 7)::INTEGER AS n,
                   unhex(md5(range::VARCHAR)) AS a, unhex(md5((-range)::VARCHAR)) AS b
            FROM range(30000)""";

    @Test
    void everyFieldCarriesItsId() throws Exception {
        List<Sample> samples = ReaderContract.WRITTEN_BY_DUCKDB;
        // A replaced table's ids are not the positions of its columns.
        lake.run("CREATE TABLE t (old INTEGER, c_string VARCHAR)");
        lake.run("CREATE OR REPLACE TABLE t PARTITIONED BY (bucket(1, id)) AS " + Sample.query(samples));

        var stored = ParquetSchemaUtil.convert(
                Footer.of(lake.files("t").get(0)).getFileMetaData().getSchema());
        assertThat(TypeUtil.indexByName(stored.asStruct()))
                .isEqualTo(TypeUtil.indexByName(lake.table("t").schema().asStruct()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "c_string",
                "c_string DESC NULLS LAST, id",
                "c_binary DESC",
                "c_double",
                "c_float DESC NULLS FIRST",
                "c_decimal38 NULLS LAST",
                "c_struct.n DESC, id DESC",
                "bucket(4, c_string), truncate(2, c_binary)",
                "month(c_timestamptz) DESC, c_time"
            })
    void filesAreSorted(String order) throws Exception {
        lake.run(
                "CREATE TABLE t SORTED BY (%s) AS %s".formatted(order, Sample.query(ReaderContract.WRITTEN_BY_DUCKDB)));
        lake.run("UPDATE t SET id = -id WHERE id <> 12");

        assertThat(lake.table("t").sortOrder().isSorted()).isTrue();
        FileAudit.check(lake, "t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "SORTED BY (n DESC, a)", "PARTITIONED BY (part)", "PARTITIONED BY (part) SORTED BY (n)"})
    void filesEndNearTheTargetSize(String layout) throws Exception {
        lake.run("CREATE TABLE t %s TBLPROPERTIES ('write.target-file-size-bytes' = '200000') AS %s"
                .formatted(layout, NOISE));

        List<DataFile> files = lake.files("t");
        assertThat(files).hasSizeBetween(4, 10);
        assertThat(files).allSatisfy(file -> assertThat(file.fileSizeInBytes()).isLessThan(400_000));
        assertThat(files.stream().mapToLong(DataFile::recordCount).sum()).isEqualTo(30000);
        FileAudit.check(lake, "t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'write.parquet.row-group-size-bytes' = '300000'",
                "'comment' = 'one row group'",
                "'write.parquet.row-group-size-bytes' = '300000', 'write.parquet.page-version' = 'v2'"
            })
    void splitOffsetsAreWhereRowGroupsStart(String properties) throws Exception {
        lake.run("CREATE TABLE t TBLPROPERTIES (%s) AS SELECT 'same' AS s, * FROM (%s); DELETE FROM t WHERE id = 0"
                .formatted(properties, NOISE));
        FileScanTask task = lake.tasks("t").get(0);
        for (ContentFile<?> file :
                List.<ContentFile<?>>of(task.file(), task.deletes().get(0))) {
            assertThat(file.splitOffsets()).isEqualTo(ParquetUtil.getSplitOffsets(Footer.of(file)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"id = 0", "id < 9"})
    void aDeleteFilesColumnsAreRequired(String condition) throws Exception {
        lake.run("""
                CREATE TABLE t PARTITIONED BY (p) AS SELECT range AS id, ['a/b=c', 'é %20', NULL][range % 3 + 1] AS p FROM range(30);
                DELETE FROM t WHERE
                """ + condition);
        List<DeleteFile> deletes = lake.tasks("t").stream()
                .flatMap(task -> task.deletes().stream())
                .toList();
        assertThat(deletes)
                .isNotEmpty()
                .allSatisfy(file -> assertThat(ParquetSchemaUtil.convert(
                                        Footer.of(file).getFileMetaData().getSchema())
                                .columns())
                        .extracting(Types.NestedField::isRequired)
                        .containsExactly(true, true));
        assertThat(lake.query("SELECT current_setting('disabled_optimizers') LIKE '%statistics_propagation%'"))
                .containsExactly("true");
    }

    @Test
    void icebergsWriterMarksRequiredColumns() throws Exception {
        lake.run(
                "CREATE TABLE t (id INT NOT NULL, n INT) TBLPROPERTIES ('write.parquet.page-row-limit' = '20000'); INSERT INTO t VALUES (1, 2)");
        assertThat(ParquetSchemaUtil.convert(Footer.of(lake.files("t").get(0))
                                .getFileMetaData()
                                .getSchema())
                        .columns())
                .extracting(Types.NestedField::isRequired)
                .containsExactly(true, false);
    }

    @Test
    void rowGroupsEndNearTheirSize() throws Exception {
        lake.run("CREATE TABLE t TBLPROPERTIES ('write.parquet.row-group-size-bytes' = '300000') AS " + NOISE);

        List<BlockMetaData> groups = Footer.of(lake.files("t").get(0)).getBlocks();
        assertThat(groups).hasSizeBetween(3, 10);
        assertThat(groups)
                .allSatisfy(group -> assertThat(group.getCompressedSize()).isLessThan(450_000));
    }

    @ParameterizedTest
    @CsvSource({
        "zstd, ZSTD",
        "snappy, SNAPPY",
        "GZIP, GZIP",
        "lz4, LZ4_RAW",
        "lz4_raw, LZ4_RAW",
        "uncompressed, UNCOMPRESSED"
    })
    void dataAndDeletesFollowTheCodec(String codec, String stored) throws Exception {
        lake.run("CREATE TEMP TABLE model AS SELECT range::INTEGER AS id FROM range(1, 100)");
        lake.run("""
                CREATE TABLE t TBLPROPERTIES ('write.parquet.compression-codec' = '%s') AS
                SELECT range::INTEGER AS id FROM range(100);
                DELETE FROM t WHERE id = 0""".formatted(codec));

        FileScanTask task = lake.tasks("t").get(0);
        assertThat(codec(task.file())).isEqualTo(stored);
        assertThat(codec(task.deletes().get(0))).isEqualTo(stored);
        lake.assertRows("t", "model", new JavaReader());
    }

    @Test
    void aLargeDeleteFileHasSeveralRowGroups() throws Exception {
        lake.run("""
            CREATE TABLE t AS FROM range(300000);
            DELETE FROM t WHERE range % 1000 <> 7;
            CREATE TEMP TABLE model AS FROM range(7, 300000, 1000)""");

        assertThat(lake.tasks("t"))
                .singleElement()
                .satisfies(
                        task -> assertThat(task.deletes().get(0).splitOffsets()).hasSize(3));
        lake.assertRows("t", "model", new JavaReader());
    }

    @Test
    void deletesMayHaveACodecOfTheirOwn() throws Exception {
        lake.run("""
                CREATE TABLE t TBLPROPERTIES ('write.delete.parquet.compression-codec' = 'gzip') AS FROM range(9);
                DELETE FROM t WHERE range = 0""");

        FileScanTask task = lake.tasks("t").get(0);
        assertThat(codec(task.file())).isEqualTo("ZSTD");
        assertThat(codec(task.deletes().get(0))).isEqualTo("GZIP");
    }

    @ParameterizedTest
    @CsvSource({"PARQUET, PAR1", "AVRO, Obj", "ORC, ORC"})
    void filesHaveTheTablesFormat(FileFormat format, String magic) throws Exception {
        lake.run("""
                CREATE TABLE t PARTITIONED BY (part) SORTED BY (n) TBLPROPERTIES ('write.format.default' = '%s') AS
                %s LIMIT 500""".formatted(format, NOISE));

        assertThat(lake.files("t")).hasSize(2).allSatisfy(file -> {
            assertThat(file.format()).isEqualTo(format);
            assertThat(FileFormat.fromFileName(file.location())).isEqualTo(format);
            assertThat(Files.readString(Footer.path(file), ISO_8859_1)).startsWith(magic);
        });
        FileAudit.check(lake, "t");
    }

    /** Iceberg's own transforms wrap around here, and engines would not agree on where the row lies. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INT       | truncate(10, c)
            LONG      | truncate(10, c)
            DECIMAL9  | truncate(10, c)
            DECIMAL38 | truncate(10, c)
            TIMESTAMP | hour(c)
            """)
    void aPartitionValueThatLeavesItsTypeIsRefused(Sample sample, String transform) throws Exception {
        lake.run("CREATE TABLE t (c %s) PARTITIONED BY (%s)".formatted(sample.type(), transform));

        assertThatThrownBy(() -> lake.run("INSERT INTO t VALUES (%s)".formatted(sample.literal(0))))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("partition field");
        assertThat(lake.table("t").snapshots()).isEmpty();
    }

    private static String codec(ContentFile<?> file) throws IOException {
        return Footer.of(file).getBlocks().get(0).getColumns().get(0).getCodec().name();
    }
}
