package dev.growler.catalog.relocate;

import dev.growler.catalog.storage.Relocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.DeleteGranularity;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.deletes.SortingPositionOnlyDeleteWriter;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptionKeyMetadata;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.BlobMetadata;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinCompressionCodec;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.puffin.PuffinWriter;
import org.apache.iceberg.util.Pair;

/** Writes position deletes and deletion vectors anew, since they name their data files. Each file is done once. */
final class DeleteRewriter {
    private static final String REFERENCED_FILE = "referenced-data-file";

    /** A new Puffin file, and the offset in it of each vector, by its old offset. */
    record Vectors(String location, long length, Map<Long, Long> offsets) {}

    private final FileIO io;
    private final Relocation move;
    private final String folder;
    private final Map<String, DeleteFile> positions = new HashMap<>();
    private final Map<String, Vectors> vectors = new HashMap<>();

    DeleteRewriter(FileIO io, Relocation move, String folder) {
        this.io = io;
        this.move = move;
        this.folder = folder;
    }

    DeleteFile positions(InputFile source, FileFormat format) {
        return positions.computeIfAbsent(source.location(), location -> {
            // The paths may sort differently once only some of them have changed.
            var writer =
                    new SortingPositionOnlyDeleteWriter<Record>(() -> newWriter(format), DeleteGranularity.PARTITION);
            var moved = new HashMap<String, String>();
            try (writer;
                    CloseableIterable<Record> rows = FormatModelRegistry.<Record, Object>readBuilder(
                                    format, Record.class, source)
                            .project(DeleteSchemaUtil.pathPosSchema())
                            .build()) {
                PositionDelete<Record> delete = PositionDelete.create();
                for (Record row : rows) {
                    writer.write(delete.set(
                            moved.computeIfAbsent(row.get(0).toString(), move::apply), row.get(1, Long.class)));
                }
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot rewrite " + location, e);
            }
            return writer.result().deleteFiles().get(0);
        });
    }

    Vectors vectors(InputFile source) {
        return vectors.computeIfAbsent(source.location(), location -> {
            OutputFile target = newFile(FileFormat.PUFFIN);
            var offsets = new HashMap<Long, Long>();
            try (PuffinReader reader = Puffin.read(source).build();
                    PuffinWriter writer = Puffin.write(target)
                            .setAll(reader.fileMetadata().properties())
                            .build()) {
                for (Pair<BlobMetadata, ByteBuffer> blob :
                        reader.readAll(reader.fileMetadata().blobs())) {
                    offsets.put(
                            blob.first().offset(),
                            writer.write(moved(blob.first(), blob.second())).offset());
                }
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot rewrite " + location, e);
            }
            return new Vectors(target.location(), target.toInputFile().getLength(), offsets);
        });
    }

    private Blob moved(BlobMetadata blob, ByteBuffer content) {
        var properties = new HashMap<>(blob.properties());
        properties.computeIfPresent(REFERENCED_FILE, (key, file) -> move.apply(file));
        return new Blob(
                blob.type(),
                blob.inputFields(),
                blob.snapshotId(),
                blob.sequenceNumber(),
                content,
                PuffinCompressionCodec.NONE,
                properties);
    }

    /** The partition is recorded only in the manifest, which keeps it. */
    private PositionDeleteWriter<Record> newWriter(FileFormat format) {
        try {
            return FormatModelRegistry.<Record>positionDeleteWriteBuilder(
                            format, EncryptedFiles.encryptedOutput(newFile(format), EncryptionKeyMetadata.EMPTY))
                    .spec(PartitionSpec.unpartitioned())
                    .metricsConfig(MetricsConfig.forPositionDelete())
                    .build();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write to " + folder, e);
        }
    }

    private OutputFile newFile(FileFormat format) {
        return io.newOutputFile(folder + "/" + format.addExtension(UUID.randomUUID() + "-deletes"));
    }
}
