package dev.growler.catalog.change;

import dev.growler.catalog.table.Ancestry;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DataFileSet;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Rows deleted or replaced on the strength of a read, validated as Spark validates them.
 *
 * @param removedDeletes delete files whose data file is removed, or whose positions a new delete file repeats
 */
public record RowChange(
        Basis basis,
        List<DataFile> addedFiles,
        List<DataFile> removedFiles,
        List<DeleteFile> addedDeletes,
        List<DeleteFile> removedDeletes,
        SnapshotLabel label)
        implements TableChange {

    /**
     * What was read: the rows of a snapshot that might match a filter.
     *
     * @param serializable whether rows that others have added since, and that might match, are a conflict
     */
    public record Basis(OptionalLong snapshot, Expression filter, boolean serializable) {}

    @Override
    public void applyTo(Table table, TableOperations operations) {
        Supplier<SnapshotUpdate<?>> update = () -> addedDeletes.isEmpty() ? overwrite(table) : delta(table);
        label.commit(
                removedDeletes.isEmpty()
                        ? SmallManifests.start(operations, label.branch(), update)
                        : SmallManifests.startMerging(operations, label.branch(), update),
                table);
    }

    /** A later statement may have read this one's rows, and Iceberg's validations cannot see that. */
    @Override
    public boolean canReplay(TableMetadata base, TableMetadata latest, boolean alone) {
        SnapshotRef head = latest.ref(label.branch());
        boolean descends = basis.snapshot().isEmpty()
                ? head == null || !Ancestry.isHidden(SnapshotUtil.oldestAncestorOf(head.snapshotId(), latest::snapshot))
                : (head != null
                        && SnapshotUtil.isAncestorOf(
                                head.snapshotId(), basis.snapshot().getAsLong(), latest::snapshot));
        return alone
                && descends
                && base.formatVersion() == latest.formatVersion()
                && base.currentSchemaId() == latest.currentSchemaId();
    }

    private OverwriteFiles overwrite(Table table) {
        OverwriteFiles overwrite = table.newOverwrite()
                .deleteFiles(DataFileSet.of(removedFiles), DeleteFileSet.of(removedDeletes))
                .conflictDetectionFilter(basis.filter())
                .validateNoConflictingDeletes();
        addedFiles.forEach(overwrite::addFile);
        basis.snapshot().ifPresent(overwrite::validateFromSnapshot);
        return basis.serializable() ? overwrite.validateNoConflictingData() : overwrite;
    }

    private RowDelta delta(Table table) {
        RowDelta delta = table.newRowDelta()
                .conflictDetectionFilter(basis.filter())
                .validateDataFilesExist(addedDeletes.stream()
                        .map(ContentFileUtil::referencedDataFile)
                        .toList())
                .validateDeletedFiles()
                .validateNoConflictingDeleteFiles();
        addedFiles.forEach(delta::addRows);
        removedFiles.forEach(delta::removeRows);
        addedDeletes.forEach(delta::addDeletes);
        removedDeletes.forEach(delta::removeDeletes);
        basis.snapshot().ifPresent(delta::validateFromSnapshot);
        return basis.serializable() ? delta.validateNoConflictingDataFiles() : delta;
    }
}
