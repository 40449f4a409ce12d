package dev.growler.tests.foreign;

import static dev.growler.tests.foreign.ForeignTable.row;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Snapshot;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A missing or damaged file is a prompt error that names it and its table, and never a shorter answer. */
@Timeout(20)
class DamageTest extends SharedCatalogTest {
    private static final int AVRO_MARKER = 16;

    @EachFormat
    void dataAndDeleteFiles(FileFormat format) throws Exception {
        ForeignTable t = create(PEOPLE, format);
        DataFile first = t.data(row(1, "a", "x"), row(2, "b", "x"), row(3, "c", "x"));
        DataFile second = t.data(row(4, "d", "x"), row(5, "e", "x"));
        DeleteFile keys = t.equalityDeletes("id", row(3));
        DeleteFile own = t.positionDeletes(1, first);
        DeleteFile shared = t.positionDeletes(0, first, second);
        t.commit(first, second);
        t.commit(keys, own, shared);

        assertNoticed(first.location(), keys.location(), own.location(), shared.location());
        assertQuery("FROM t", "5 e x");
    }

    @Test
    void aFileThatNeverHadRowsIsNotDamaged() throws Exception {
        ForeignTable t = create(PEOPLE, FileFormat.AVRO);
        t.append();
        assertQuery("FROM t");

        t.append(row(1, "a", "x"));
        t.commit(t.equalityDeletes("id"));
        assertRows(t, "1 a x");
    }

    @Test
    void aLengthThatIsOutOfDateIsNoDamage() throws Exception {
        ForeignTable t = create(PEOPLE, FileFormat.AVRO);
        DeleteFile deletes = t.positionDeletes(0, t.append(row(1, "a", "x"), row(2, "b", "x")));
        t.commit(FileMetadata.deleteFileBuilder(t.table().spec())
                .copy(deletes)
                .withFileSizeInBytes(deletes.fileSizeInBytes() + 10)
                .build());

        assertQuery("FROM t", "2 b x");
    }

    @Test
    void deletionVectors() throws Exception {
        ForeignTable t = create(PEOPLE, FileFormat.PARQUET);
        t.append(row(1, "a", "x"), row(2, "b", "x"));
        setWriteMode("merge-on-read");
        warehouse.run("ALTER TABLE t SET TBLPROPERTIES ('format-version' = '3'); DELETE FROM t WHERE id = 1");
        Path file = Path.of(warehouse.value("SELECT file_path FROM \"t$delete_files\""));
        byte[] bytes = Files.readAllBytes(file);

        // The last position in the bitmap, which only the checksum after it can give away.
        int end = Integer.parseInt(
                warehouse.value("SELECT content_offset + content_size_in_bytes FROM \"t$delete_files\""));
        bytes[end - 6] ^= 1;
        Files.write(file, bytes);
        assertFails("FROM t", "main.t", file.toString());
        Files.delete(file);
        assertFails("FROM t", "main.t", file.toString());
    }

    @Test
    void manifestsTheirListAndTheMetadataFile() throws Exception {
        ForeignTable t = create(PEOPLE, FileFormat.PARQUET);
        t.append(row(1, "a", "x"), row(2, "b", "x"));
        t.commit(t.equalityDeletes("id", row(1)));
        Snapshot snapshot = t.table().currentSnapshot();

        assertNoticed(
                t.metadataFile().toString(),
                snapshot.manifestListLocation(),
                snapshot.dataManifests(t.table().io()).get(0).path(),
                snapshot.deleteManifests(t.table().io()).get(0).path());
        assertQuery("FROM t", "2 b x");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDamagedTableCanBeDroppedAndMadeAgain(boolean missing) throws Exception {
        ForeignTable t = create(PEOPLE, FileFormat.PARQUET);
        t.append(row(1, "a", "x"));
        if (missing) {
            Files.delete(t.metadataFile());
        } else {
            Files.writeString(t.metadataFile(), "{");
        }

        assertQuery("SHOW TABLES", "t");
        warehouse.run("DROP TABLE t; CREATE TABLE t AS SELECT 7 AS id");
        assertQuery("FROM t", "7");
    }

    /** Harms each file in each way, and then restores it. */
    private void assertNoticed(String... locations) throws IOException {
        var softly = new SoftAssertions();
        for (String location : locations) {
            Path file = Path.of(location);
            byte[] whole = Files.readAllBytes(file);
            Files.delete(file);
            check(softly, file, "missing");
            for (Map.Entry<String, byte[]> damage : damaged(file, whole).entrySet()) {
                Files.write(file, damage.getValue());
                check(softly, file, damage.getKey());
            }
            Files.write(file, whole);
        }
        softly.assertAll();
    }

    private void check(SoftAssertions softly, Path file, String damage) {
        String answer;
        try {
            answer = "the rows " + warehouse.rows("FROM t");
        } catch (SQLException e) {
            answer = e.getSQLState() + " " + e.getMessage();
        }
        softly.assertThat(answer).as(damage).startsWith("58030").contains("main.t", file.toString());
    }

    private static Map<String, byte[]> damaged(Path file, byte[] whole) {
        var versions = new TreeMap<String, byte[]>();
        versions.put("empty", new byte[0]);
        versions.put("zeroed", new byte[whole.length]);
        versions.put("without its end", Arrays.copyOf(whole, whole.length - AVRO_MARKER - 1));
        if (file.toString().endsWith(".avro")) {
            versions.put("only a header", avroHeader(whole));
        }
        return versions;
    }

    /** The header ends with the same marker as the file. */
    private static byte[] avroHeader(byte[] whole) {
        String text = new String(whole, StandardCharsets.ISO_8859_1);
        return Arrays.copyOf(whole, text.indexOf(text.substring(whole.length - AVRO_MARKER)) + AVRO_MARKER);
    }
}
