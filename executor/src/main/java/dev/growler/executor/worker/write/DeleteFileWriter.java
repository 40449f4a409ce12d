package dev.growler.executor.worker.write;

import dev.growler.catalog.storage.Transfers;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.WriteLayout;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/**
 * Records deleted positions, one data file's apart from another's: as a position delete file each in version 2, and
 * as a deletion vector each in version 3. Equality deletes are never written, as some readers refuse them.
 */
final class DeleteFileWriter implements AutoCloseable {
    private static final Types.NestedField PATH = MetadataColumns.DELETE_FILE_PATH;

    /** The most that waits in memory to be stored. */
    private static final long QUEUED_BYTES = 32 << 20;

    private interface PositionVisitor {
        void visit(int file, long position);
    }

    private final WriteLayout layout;
    private final Scan scan;
    private final Duck duck;
    private final FileLocations locations;
    private Transfers uploads = new Transfers();
    private long queued;

    DeleteFileWriter(WriteLayout layout, Scan scan, Workspace workspace) {
        this.layout = layout;
        this.scan = scan;
        this.duck = workspace.duck();
        this.locations = new FileLocations(layout);
    }

    /**
     * The query gives each position with its file's index, perhaps more than once. Only the positions in the listed files are written.
     * The files are stored in the background, and are whole only once this writer is closed.
     */
    List<DeleteFile> write(Sql positions, Collection<Integer> files) {
        if (files.isEmpty()) {
            return List.of();
        }
        return layout.formatVersion() >= 3
                ? vectors(positions, Set.copyOf(files))
                : files(positions, Set.copyOf(files));
    }

    @Override
    public void close() {
        uploads.close();
    }

    /** Visits each position once, in order. They leave DuckDB as bitmaps, which take far fewer rows of a result. */
    private void forEach(Sql positions, Set<Integer> files, PositionVisitor visitor) {
        Sql bitmaps = Sql.of("""
            SELECT file, pos & -1024 AS start, CAST(bitstring_agg(pos & 1023, 0, 1023) AS BLOB)
            FROM (?) AS deleted(file, pos) GROUP BY 1, 2 ORDER BY 1 ASC, 2 ASC
            """, positions);
        duck.forEach(bitmaps, row -> {
            duck.checkCancelled();
            int file = row.getInt(1);
            if (files.contains(file)) {
                ByteBuffer bitmap = ByteBuffer.wrap(row.getBytes(3));
                for (long start = row.getLong(2); bitmap.hasRemaining(); start += Long.SIZE) {
                    for (long bits = Long.reverse(bitmap.getLong()); bits != 0; bits &= bits - 1) {
                        visitor.visit(file, start + Long.numberOfTrailingZeros(bits));
                    }
                }
            }
        });
    }

    private List<DeleteFile> files(Sql positions, Set<Integer> files) {
        PageCodec codec = PageCodec.forDeletes(layout.properties());
        var written = new ArrayList<DeleteFile>();
        var open = new HashMap<Integer, PositionDeleteFile>();
        Runnable finish = () -> {
            open.forEach(
                    (file, content) -> written.add(store(content, scan.files().get(file))));
            open.clear();
        };
        forEach(positions, files, (file, position) -> {
            PositionDeleteFile content = open.get(file);
            if (content == null) {
                finish.run();
                content = new PositionDeleteFile(scan.files().get(file).file().location(), codec);
                open.put(file, content);
            }
            content.add(position);
        });
        finish.run();
        return written;
    }

    private DeleteFile store(PositionDeleteFile content, FileScanTask task) {
        byte[] bytes = content.finish();
        String location = locations.next(task.spec(), task.file().partition(), "-deletes.parquet");
        if (queued > QUEUED_BYTES) {
            uploads.close();
            uploads = new Transfers();
            queued = 0;
        }
        queued += bytes.length;
        OutputFile target = scan.io().newOutputFile(location);
        uploads.start(() -> {
            // The name is new, so asking whether it is taken would only cost a request.
            try (OutputStream out = target.createOrOverwrite()) {
                out.write(bytes);
            } catch (IOException e) {
                throw cannotWrite(location, e);
            }
        });
        // Readers that do not know referenced_data_file find the data file by these bounds.
        Map<Integer, ByteBuffer> bounds = Map.of(
                PATH.fieldId(),
                Conversions.toByteBuffer(PATH.type(), task.file().location()));
        return FileMetadata.deleteFileBuilder(task.spec())
                .ofPositionDeletes()
                .withPath(location)
                .withFormat(FileFormat.PARQUET)
                .withPartition(task.file().partition())
                .withFileSizeInBytes(bytes.length)
                .withSplitOffsets(content.splitOffsets())
                .withMetrics(new Metrics(
                        content.rows(),
                        null,
                        Map.of(PATH.fieldId(), content.rows()),
                        Map.of(PATH.fieldId(), 0L),
                        null,
                        bounds,
                        bounds))
                .withReferencedDataFile(task.file().location())
                .build();
    }

    private List<DeleteFile> vectors(Sql positions, Set<Integer> files) {
        String location = locations.next("-deletes.puffin");
        DVFileWriter writer = Deletes.writeDVs(
                EncryptedFiles.plainAsEncryptedOutput(scan.io().newOutputFile(location)), path -> null);
        try (writer) {
            forEach(positions, files, (file, position) -> {
                FileScanTask task = scan.files().get(file);
                writer.delete(
                        task.file().location(),
                        position,
                        task.spec(),
                        task.file().partition());
            });
        } catch (IOException e) {
            throw cannotWrite(location, e);
        }
        return writer.result().deleteFiles();
    }

    private static GrowlerException cannotWrite(String location, IOException cause) {
        return new GrowlerException(SqlState.IO_ERROR, "Cannot write " + location + ": " + cause.getMessage(), cause);
    }
}
