package dev.growler.executor.worker.write;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.StagingFolder;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.read.ParquetFiles;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.WriteLayout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/**
 * Records deleted positions, one data file's apart from another's: as a position delete file each in version 2, and
 * as a deletion vector each in version 3. Equality deletes are never written, as some readers refuse them.
 */
final class DeleteFileWriter {
    private static final Types.NestedField PATH = MetadataColumns.DELETE_FILE_PATH;
    private static final Schema SCHEMA = new Schema(PATH, MetadataColumns.DELETE_FILE_POS);

    private final WriteLayout layout;
    private final Scan scan;
    private final Workspace workspace;
    private final FileLocations locations;

    DeleteFileWriter(WriteLayout layout, Scan scan, Workspace workspace) {
        this.layout = layout;
        this.scan = scan;
        this.workspace = workspace;
        this.locations = new FileLocations(layout);
    }

    /** The query gives each file's index and position once. Only the positions in the listed files are written. */
    List<DeleteFile> write(Sql positions, Collection<Integer> files) {
        if (files.isEmpty()) {
            return List.of();
        }
        if (layout.formatVersion() >= 3) {
            return vectors(rows(positions, files));
        }
        var written = new ArrayList<DeleteFile>();
        // A table can hold one data file twice, and then each of the two needs a delete file of its own.
        for (var left = new ArrayList<>(files); !left.isEmpty(); ) {
            var byLocation = new HashMap<String, Integer>();
            left.removeIf(
                    file -> byLocation.putIfAbsent(scan.files().get(file).file().location(), file) == null);
            written.addAll(files(rows(positions, byLocation.values()), byLocation));
        }
        return written;
    }

    private Sql rows(Sql positions, Collection<Integer> files) {
        return Sql.of(
                "FROM (?) AS deleted(file, pos) JOIN (VALUES ?) AS files(file, file_path) USING (file)",
                positions,
                Sql.list(
                        files,
                        file -> Sql.of(
                                "(?, ?)",
                                Sql.number(file),
                                Sql.string(scan.files().get(file).file().location()))));
    }

    /**
     * DuckDB marks a column as required, as the specification wants both of these, only if statistics prove that it has no NULL and
     * no partition column is left out. So the rows go through a scratch file, whose footer proves it.
     */
    private List<DeleteFile> files(Sql rows, Map<String, Integer> byLocation) {
        Duck duck = workspace.duck();
        Path scratch = workspace.newFolder().resolve("positions.parquet");
        if (CopiedFile.copy(Sql.of("SELECT file_path, pos ?", rows), List.of(CopyOptions.SCRATCH), scratch, duck)
                .isEmpty()) {
            return List.of();
        }
        var options = new ArrayList<>(CopyOptions.forDeletes(SCHEMA, layout.properties()));
        options.add(CopyOptions.partitionedBy(List.of(Sql.name(PATH.name()))));
        options.add(Sql.of("WRITE_PARTITION_COLUMNS true, ORDER_BY (pos ASC)"));
        Sql query = Sql.of("FROM ?", ParquetFiles.scan(List.of(scratch)));
        try (var staging = StagingFolder.create(scan.io(), layout.location(), duck.scratch())) {
            return DuckState.withStatistics(
                            duck,
                            () -> CopiedFile.copy(query, options, staging.path().resolve("deletes"), duck))
                    .stream()
                    .map(file -> publish(
                            file, requireNonNull(byLocation.get(file.partition().get(PATH.name()))), staging))
                    .toList();
        }
    }

    private DeleteFile publish(CopiedFile file, int dataFile, StagingFolder staging) {
        workspace.duck().checkCancelled();
        FileScanTask task = scan.files().get(dataFile);
        List<Long> splits = file.splitOffsets(workspace.duck());
        String location = locations.next(task.spec(), task.file().partition(), "-deletes.parquet");
        staging.publish(file.path(), location);
        // Readers that do not know referenced_data_file find the data file by these bounds.
        Map<Integer, ByteBuffer> bounds = Map.of(
                PATH.fieldId(),
                Conversions.toByteBuffer(PATH.type(), task.file().location()));
        return FileMetadata.deleteFileBuilder(task.spec())
                .ofPositionDeletes()
                .withPath(location)
                .withFormat(FileFormat.PARQUET)
                .withPartition(task.file().partition())
                .withFileSizeInBytes(file.bytes())
                .withSplitOffsets(splits)
                .withMetrics(new Metrics(
                        file.rows(),
                        null,
                        Map.of(PATH.fieldId(), file.rows()),
                        Map.of(PATH.fieldId(), 0L),
                        null,
                        bounds,
                        bounds))
                .withReferencedDataFile(task.file().location())
                .build();
    }

    private List<DeleteFile> vectors(Sql rows) {
        String location = locations.next("-deletes.puffin");
        DVFileWriter writer = Deletes.writeDVs(
                EncryptedFiles.plainAsEncryptedOutput(scan.io().newOutputFile(location)), path -> null);
        try (writer) {
            workspace.duck().forEach(Sql.of("SELECT file, pos ?", rows), row -> {
                workspace.duck().checkCancelled();
                FileScanTask task = scan.files().get(row.getInt(1));
                writer.delete(
                        task.file().location(),
                        row.getLong(2),
                        task.spec(),
                        task.file().partition());
            });
        } catch (IOException e) {
            throw new GrowlerException(SqlState.IO_ERROR, "Cannot write " + location + ": " + e.getMessage(), e);
        }
        return writer.result().deleteFiles();
    }
}
