package dev.growler.tests.foreign;

import static dev.growler.tests.foreign.ForeignTable.row;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.junit.jupiter.api.io.TempDir;

/** A table's folder is read where it lies, though every path in it leads to where it was written. */
class CopiedTableTest extends SharedCatalogTest {
    @EachFormat
    void theCopyIsReadOnceTheOriginalIsGone(FileFormat format, @TempDir Path elsewhere) throws Exception {
        ForeignTable t = create(PEOPLE, format);
        DataFile first = t.data(row(1, "a", "x"), row(2, "b", "x"), row(3, "c", "x"));
        DataFile second = t.data(row(4, "d", "x"), row(5, "e", "x"), row(6, "f", "x"));
        long start = t.commit(first, second);
        t.commit(t.positionDeletes(0, first, second), t.positionDeletes(1, first), t.equalityDeletes("id", row(6)));
        Path metadata = t.metadataFile().getFileName();
        Path copy = Files.move(Path.of(t.table().location()), elsewhere.resolve("copy [1]"));

        Files.writeString(copy.resolve("metadata/version-hint.text"), metadata.toString());

        assertQuery("SELECT id FROM iceberg_scan('%s')".formatted(copy), "3", "5");
        assertQuery("SELECT id FROM iceberg_scan('%s/metadata/%s') WHERE id > 3".formatted(copy, metadata), "5");
        assertQuery("SELECT count(*) FROM iceberg_scan('%s', snapshot_from_id => %d)".formatted(copy, start), "6");
    }
}
