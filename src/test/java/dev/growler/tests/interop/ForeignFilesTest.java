package dev.growler.tests.interop;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.PlainDuck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** We read and change a table whose catalog and files another writer made. */
@Tag("long")
class ForeignFilesTest extends LakeTest {
    private static final Schema SCHEMA =
            new Schema(optional(1, "id", Types.IntegerType.get()), optional(2, "x", Types.DoubleType.get()));

    private Table table;

    @BeforeEach
    void createTable() {
        table = lake.catalog().createTable(TableIdentifier.of("main", "t"), SCHEMA);
    }

    @Test
    void nanIsTheLargestNumberAndBothZerosAreZero() throws Exception {
        append("a.parquet", 0, 1.0, Double.NaN, 2.0);
        append("b.parquet", 3, Double.NaN);
        append("c.parquet", 4, -0.0);
        append("d.parquet", 5, 1.0, 1.0, Double.NaN, null);

        Map.of(
                        "x > 5", "1 3 7",
                        "x >= 2", "1 2 3 7",
                        "x <> 1", "1 2 3 4 7",
                        "x = 'NaN'", "1 3 7",
                        "x < 5", "0 2 4 5 6",
                        "NOT (x < 5)", "1 3 7",
                        "x = 0", "4",
                        "x >= 0 AND x < 1", "4",
                        "x < 0", "")
                .forEach((condition, ids) ->
                        assertThat(ids(condition)).as(condition).isEqualTo(ids));
        lake.run("DELETE FROM t WHERE x <= 2");
        assertThat(ids("true")).isEqualTo("1 3 7 8");
    }

    @ParameterizedTest
    @CsvSource({
        "a[1].parquet, a1.parquet",
        "a*.parquet, ab.parquet",
        "a?.parquet, ab.parquet",
        "[ab]/x.parquet, a/x.parquet",
        "it's a%20b.parquet, it's a b.parquet",
        "x=7/id=9/a.parquet, x=7/id=9/b.parquet"
    })
    void aPathIsOnlyAPath(String name, String stranger) throws Exception {
        append(name, 0, 1.5, 2.5);
        write(stranger, 100, 100.0);

        assertThat(lake.query("FROM t ORDER BY id")).containsExactly("0 1.5", "1 2.5");
        lake.run("UPDATE t SET x = -x WHERE id = 1");
        assertThat(lake.query("FROM t ORDER BY id")).containsExactly("0 1.5", "1 -2.5");
    }

    @Test
    void aFileWithoutIdsIsReadByTheNameMapping() throws Exception {
        appendWithoutIds();
        table.updateProperties()
                .set(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(MappingUtil.create(SCHEMA)))
                .commit();
        table.updateSchema().renameColumn("x", "y").commit();
        append("with-ids.parquet", 2, 2.5);

        assertThat(lake.query("SELECT id, y FROM t ORDER BY id")).containsExactly("1 1.5", "2 2.5");
    }

    private String ids(String condition) {
        try {
            return String.join(" ", lake.query("SELECT id FROM t WHERE %s ORDER BY id".formatted(condition)));
        } catch (SQLException e) {
            throw new AssertionError(condition, e);
        }
    }

    private void appendWithoutIds() throws IOException, SQLException {
        Path path = lake.folder().resolve("plain.parquet");
        PlainDuck.export("SELECT 1.5::DOUBLE AS x, 1 AS id", path);
        table.newAppend()
                .appendFile(DataFiles.builder(PartitionSpec.unpartitioned())
                        .withPath(path.toString())
                        .withFileSizeInBytes(Files.size(path))
                        .withRecordCount(1)
                        .build())
                .commit();
    }

    private void append(String name, int firstId, Double... values) throws IOException {
        table.newAppend().appendFile(write(name, firstId, values).toDataFile()).commit();
    }

    private DataWriter<Record> write(String name, int firstId, Double... values) throws IOException {
        DataWriter<Record> writer = Parquet.writeData(org.apache.iceberg.Files.localOutput(
                        lake.folder().resolve(name).toFile()))
                .forTable(table)
                .schema(SCHEMA)
                .createWriterFunc(GenericParquetWriter::create)
                .build();
        try (writer) {
            for (int i = 0; i < values.length; i++) {
                Record row = GenericRecord.create(SCHEMA);
                row.set(0, firstId + i);
                row.set(1, values[i]);
                writer.write(row);
            }
        }
        return writer;
    }
}
