package dev.growler.executor.worker.read;

import static java.util.Objects.requireNonNull;

import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.planner.plan.Scan;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.StreamSupport;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;

/** Refuses the data and delete files that a reader would take for something else than they are. */
final class StoredFiles {
    private StoredFiles() {}

    static void check(ContentFile<?> file, Scan scan) {
        if (file.keyMetadata() != null) {
            throw FileGroup.unreadable(scan, file.location(), "it is encrypted, which is not supported", null);
        }
        if (file.format() == FileFormat.AVRO || file.format() == FileFormat.ORC) {
            try {
                checkWhole(file, scan.io().newInputFile(file.location()));
            } catch (IOException | RuntimeException e) {
                throw FileGroup.unreadable(scan, file.location(), e.getMessage(), e);
            }
        }
    }

    /**
     * An Avro file that is cut off, or an ORC file that is emptied, just seems to have fewer rows. Its length alone
     * proves nothing, as tools that rewrite the paths in a delete file leave the old one on record.
     */
    private static void checkWhole(ContentFile<?> file, InputFile input) throws IOException {
        if (input.getLength() >= file.fileSizeInBytes()) {
            return;
        }
        try (CloseableIterable<Record> rows = FormatModelRegistry.<Record, Object>readBuilder(
                        file.format(), Record.class, input)
                .project(new Schema(MetadataColumns.IS_DELETED))
                .build()) {
            long found = StreamSupport.stream(rows.spliterator(), false).count();
            if (found < file.recordCount()) {
                throw new EOFException("it is cut off after %d of its %d rows".formatted(found, file.recordCount()));
            }
        }
    }

    /** A file of another length than its manifest says may be another file. */
    static void checkParquet(ContentFile<?> file, Path path, Scan scan, Duck duck) {
        if (path.toFile().length() == file.fileSizeInBytes()) {
            return;
        }
        // This names the file if it has no footer.
        requireNonNull(Footers.of(List.of(path), scan.table(), duck));
        long rows = Long.parseLong(
                duck.value(Sql.of("SELECT num_rows FROM parquet_file_metadata(?)", ParquetFiles.list(List.of(path)))));
        if (rows != file.recordCount()) {
            throw FileGroup.unreadable(
                    scan,
                    file.location(),
                    "it has %d rows, and should have %d".formatted(rows, file.recordCount()),
                    null);
        }
    }
}
