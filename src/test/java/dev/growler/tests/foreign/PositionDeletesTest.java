package dev.growler.tests.foreign;

import static dev.growler.tests.foreign.ForeignTable.row;

import java.io.IOException;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Delete files that span a partition's data files, as Spark wrote them for years. */
class PositionDeletesTest extends SharedCatalogTest {
    @EachFormat
    void oneFileDeletesFromMany(FileFormat format) throws Exception {
        ForeignTable t = withSharedDeletes(format);

        assertRows(t, "3 c x", "5 e x", "6 f x", "7 g x", "9 i x");
        assertQuery("SELECT name FROM t WHERE id BETWEEN 4 AND 5", "e");
        assertQuery("SELECT count(*) FROM \"t$position_deletes\"", "5");
    }

    @ParameterizedTest
    @CsvSource({
        "PARQUET, 2, merge-on-read",
        "PARQUET, 3, merge-on-read",
        "AVRO, 3, copy-on-write",
        "AVRO, 3, merge-on-read"
    })
    void changingOneDataFileKeepsTheDeletesOfAll(FileFormat format, int version, String mode) throws Exception {
        ForeignTable t = withSharedDeletes(format);
        warehouse.run("ALTER TABLE t SET TBLPROPERTIES ('format-version' = '%d')".formatted(version));
        setWriteMode(mode);

        assertChanges("UPDATE t SET name = 'new' WHERE id IN (4, 5)", 1);
        assertQuery("FROM t", "3 c x", "5 new x", "6 f x", "7 g x", "9 i x");
        assertChanges("DELETE FROM t WHERE id IN (1, 6, 7)", 2);
        assertRows(t, "3 c x", "5 new x", "9 i x");
    }

    private ForeignTable withSharedDeletes(FileFormat format) throws IOException {
        ForeignTable t = create(PEOPLE, format);
        DataFile first = t.data(row(1, "a", "x"), row(2, "b", "x"), row(3, "c", "x"));
        DataFile second = t.data(row(4, "d", "x"), row(5, "e", "x"), row(6, "f", "x"));
        DataFile third = t.data(row(7, "g", "x"), row(8, "h", "x"), row(9, "i", "x"));
        t.commit(first, second, third);
        t.commit(t.positionDeletes(0, first, second), t.positionDeletes(1, first, third), t.positionDeletes(0, first));
        return t;
    }
}
