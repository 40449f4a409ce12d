package dev.growler.catalog.change;

import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * The same rows in other files, validated as Spark validates its compactions.
 *
 * @param read the snapshot whose files were read
 * @param keepsAge whether the new data files count as no younger than that snapshot, so that equality deletes which
 *     others commit meanwhile apply to them. If not, such deletes are a conflict
 */
public record FileRewrite(
        Snapshot read,
        boolean keepsAge,
        List<DataFile> addedFiles,
        List<DataFile> removedFiles,
        List<DeleteFile> addedDeletes,
        List<DeleteFile> removedDeletes,
        SnapshotLabel label)
        implements TableChange {
    @Override
    public void applyTo(Table table, TableOperations operations) {
        RewriteFiles rewrite = SmallManifests.start(operations, label.branch(), table::newRewrite)
                .validateFromSnapshot(read.snapshotId());
        if (keepsAge) {
            rewrite.dataSequenceNumber(read.sequenceNumber());
        }
        removedFiles.forEach(rewrite::deleteFile);
        removedDeletes.forEach(rewrite::deleteFile);
        addedFiles.forEach(rewrite::addFile);
        addedDeletes.forEach(rewrite::addFile);
        label.commit(rewrite, table);
    }

    /** Iceberg does not validate new deletes here, and a rival's could leave a file with two deletion vectors. */
    @Override
    public boolean canReplay(TableMetadata base, TableMetadata latest, boolean alone) {
        SnapshotRef head = latest.ref(label.branch());
        return alone
                && addedDeletes.isEmpty()
                && (!label.summary().containsKey(UpkeepRules.KEY) || UpkeepRules.mayCompact(latest))
                && head != null
                && SnapshotUtil.isAncestorOf(head.snapshotId(), read.snapshotId(), latest::snapshot)
                && base.formatVersion() == latest.formatVersion()
                && base.currentSchemaId() == latest.currentSchemaId();
    }
}
