package dev.growler.tests.upkeep;

import static dev.growler.tests.foreign.ForeignTable.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.storage.LocalPaths;
import dev.growler.tests.foreign.EachFormat;
import dev.growler.tests.foreign.ForeignTable;
import dev.growler.tests.foreign.SharedCatalogTest;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** CHECK TABLE on tables that really are damaged. */
class CheckTableTest extends SharedCatalogTest {
    @Test
    void wrongMetricsAndPartitions() throws Exception {
        var schema = new Schema(
                Types.NestedField.optional(1, "x", Types.DoubleType.get()),
                Types.NestedField.optional(2, "name", Types.StringType.get()));
        ForeignTable t = create(schema, FileFormat.PARQUET, "name").in("b");
        DataFile file = t.data(row(1.0, "b"), row(Double.NaN, "b"), row(null, "b"), row(2.0, "c"));
        ByteBuffer middle = Conversions.toByteBuffer(Types.DoubleType.get(), 1.5);
        ByteBuffer b = Conversions.toByteBuffer(Types.StringType.get(), "b");
        t.commit(DataFiles.builder(t.table().spec())
                .copy(file)
                .withMetrics(new Metrics(
                        5L, null, Map.of(1, 3L), Map.of(1, 0L), Map.of(1, 0L), Map.of(1, middle), Map.of(2, b)))
                .build());
        assertDamaged(
                file.location() + ": it has 4 rows, but 5 are on record",
                "column x has 4 values, but 3",
                "column x has 1 NULLs, but 0",
                "column x has 1 NaNs, but 0",
                "column x has a value below its lower bound",
                "column name has a value above its upper bound",
                "do not belong in its partition, by the field name");
    }

    @EachFormat
    void wrongEntries(FileFormat format) throws Exception {
        ForeignTable t = create(PEOPLE, format);
        DataFile twice = t.append(row(1, "a", "x"));
        t.commit(twice);
        DataFile grown = t.append(row(2, "b", "x"));
        Files.write(Path.of(grown.location()), new byte[1], StandardOpenOption.APPEND);
        DeleteFile beyond = t.positionDeletes(1, twice);
        DeleteFile keys = t.equalityDeletes("id", row(7), row(8));
        t.commit(
                beyond,
                FileMetadata.deleteFileBuilder(t.table().spec())
                        .copy(keys)
                        .ofEqualityDeletes(1)
                        .withRecordCount(1)
                        .build());
        assertDamaged(
                twice.location() + ": it is listed more than once",
                grown.location() + ": it has " + (grown.fileSizeInBytes() + 1) + " bytes",
                beyond.location() + ": it deletes position 1 of " + twice.location(),
                keys.location() + ": it has 2 rows");
    }

    @Test
    void twoVectorsForOneFile() throws Exception {
        ForeignTable t = create(PEOPLE, FileFormat.PARQUET);
        DataFile file = t.append(row(1, "a", "x"), row(2, "b", "x"));
        t.table().updateProperties().set("format-version", "3").commit();
        for (long position : List.of(0L, 2L)) {
            DVFileWriter writer = new BaseDVFileWriter(
                    OutputFileFactory.builderFor(t.table(), 0, position)
                            .format(FileFormat.PUFFIN)
                            .build(),
                    path -> null);
            try (writer) {
                writer.delete(file.location(), position, t.table().spec(), null);
            }
            t.table()
                    .newRowDelta()
                    .validateFromSnapshot(t.table().currentSnapshot().snapshotId())
                    .addDeletes(writer.result().deleteFiles().get(0))
                    .commit();
        }
        assertDamaged(file.location() + ": it has more than one deletion vector", "it deletes position 2");
    }

    @Test
    void eachFileMissingOrZeroed() throws Exception {
        ForeignTable t = create(PEOPLE, FileFormat.PARQUET);
        DataFile past = t.append(row(0, "z", "x"));
        String pastList = t.table().currentSnapshot().manifestListLocation();
        t.table().newDelete().deleteFile(past).commit();
        DataFile rows = t.append(row(1, "a", "x"), row(2, "b", "x"));
        DeleteFile deletes = t.positionDeletes(0, rows);
        t.commit(deletes);
        Snapshot snapshot = t.table().currentSnapshot();
        for (String location : List.of(
                past.location(),
                pastList,
                rows.location(),
                deletes.location(),
                snapshot.manifestListLocation(),
                snapshot.deleteManifests(t.table().io()).get(0).path())) {
            Path file = Path.of(location);
            byte[] whole = Files.readAllBytes(file);
            Files.delete(file);
            assertDamaged(location + ": it is missing");
            if (!location.equals(past.location())) {
                Files.write(file, new byte[whole.length]);
                assertDamaged(location);
            }
            Files.write(file, whole);
        }
        assertQuery("CHECK TABLE t", "main.t ok 1 1 1");
    }

    @Test
    void onlyTheFirstProblemsAreListed() throws Exception {
        warehouse.run("CREATE TABLE t PARTITIONED BY (i) AS FROM range(13) AS r(i)");
        for (String file : warehouse.rows("SELECT file_path FROM \"t$files\"")) {
            Files.delete(LocalPaths.path(file));
        }
        assertDamaged("it is missing\n  and 3 more");
    }

    private void assertDamaged(String... problems) {
        assertThatThrownBy(() -> warehouse.rows("CHECK TABLE t"))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure -> assertThat(failure.getSQLState())
                                .as(failure.getMessage())
                                .isEqualTo("XX001"))
                .hasMessageContaining("Table main.t is damaged")
                .hasMessageContainingAll(problems);
    }
}
