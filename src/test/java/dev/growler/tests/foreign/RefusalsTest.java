package dev.growler.tests.foreign;

import static dev.growler.tests.foreign.ForeignTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A feature that we cannot honour is refused by its name. */
class RefusalsTest extends SharedCatalogTest {
    private ForeignTable t;

    @BeforeEach
    void createTable() throws IOException {
        t = create(PEOPLE, FileFormat.PARQUET, "region").in("x");
        t.append(row(1, "a", "x"), row(2, "b", "x"));
    }

    @Test
    void anEncryptedTable() throws Exception {
        editMetadata("\"properties\":{", "\"properties\":{\"encryption.key-id\":\"k\",");

        assertRefused("encrypted");
    }

    @Test
    void anEncryptedDataFile() throws Exception {
        t.commit(DataFiles.builder(t.table().spec())
                .copy(t.data(row(3, "c", "x")))
                .withEncryptionKeyMetadata(ByteBuffer.allocate(16))
                .build());

        assertFails("FROM t", "main.t", "encrypted");
    }

    @Test
    void anEncryptedDeleteFile() throws Exception {
        t.commit(FileMetadata.deleteFileBuilder(t.table().spec())
                .copy(t.positionDeletes(0, t.append(row(3, "c", "x"))))
                .withEncryptionKeyMetadata(ByteBuffer.allocate(16))
                .build());

        assertFails("FROM t", "main.t", "encrypted");
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 9})
    void aLaterFormatVersion(int version) throws Exception {
        // From version 4 on, a location needs a scheme.
        editMetadata("\"location\":\"", "\"location\":\"file:");
        editMetadata("\"format-version\":2", "\"next-row-id\":0,\"format-version\":" + version);

        assertRefused("version " + version);
    }

    @ParameterizedTest
    @ValueSource(strings = {"quaternion", "geometry"})
    void aTypeThatWeLack(String type) throws Exception {
        t.table().updateProperties().set(TableProperties.FORMAT_VERSION, "3").commit();
        editMetadata("\"type\":\"int\"", "\"type\":\"%s\"".formatted(type));

        assertRefused(type);
    }

    @Test
    void columnsThatDifferOnlyInCase() {
        t.table().updateSchema().addColumn("NAME", Types.StringType.get()).commit();

        assertRefused("name and NAME differ only in case");
    }

    @Test
    void anUnknownTransformIsReadButNotWritten() throws Exception {
        editMetadata("\"transform\":\"identity\"", "\"transform\":\"zorder\"");

        assertQuery("SELECT id FROM t WHERE region = 'x' AND id > 1", "2");
        assertFails("INSERT INTO t VALUES (3, 'c', 'x')", "zorder");
        assertFails("UPDATE t SET name = 'new' WHERE id = 1", "zorder");
        assertQuery("FROM t", "1 a x", "2 b x");
    }

    private void assertRefused(String feature) {
        assertFails("FROM t", "main.t", feature);
        assertFails("INSERT INTO t (name) VALUES ('c')", "main.t", feature);
        assertFails("DELETE FROM t", "main.t", feature);
        assertFails("FROM iceberg_scan('%s')".formatted(t.table().location()), feature);
    }

    /** Stands in for a writer that knows more than this version of Iceberg. */
    private void editMetadata(String text, String replacement) throws IOException {
        Path file = t.metadataFile();
        String json = Files.readString(file);
        assertThat(json).contains(text);
        Files.writeString(file, json.replace(text, replacement));
    }
}
