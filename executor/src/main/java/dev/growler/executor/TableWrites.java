package dev.growler.executor;

import dev.growler.catalog.Transaction;
import dev.growler.catalog.change.AppendFilesChange;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.RowChange;
import dev.growler.catalog.change.SnapshotLabel;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.write.ChangeWriter;
import dev.growler.executor.worker.write.DataFileWriter;
import dev.growler.executor.worker.write.FileChanges;
import dev.growler.executor.worker.write.PartitionRemover;
import dev.growler.planner.plan.Changes;
import dev.growler.planner.plan.Plan;
import java.util.List;
import org.apache.iceberg.DataFile;

/** Does the data work of the plans that change rows, and stages the result in the transaction. */
final class TableWrites {
    private final Transaction transaction;
    private final Workspace workspace;
    private final DuckProbe probe;
    private final SnapshotLabel label;

    TableWrites(Transaction transaction, Workspace workspace, DuckProbe probe, SnapshotLabel label) {
        this.transaction = transaction;
        this.workspace = workspace;
        this.probe = probe;
        this.label = label;
    }

    long append(Plan.Append plan) {
        FileChanges files = write(plan);
        if (!files.isEmpty()) {
            transaction.apply(new CatalogEdit.ChangeTable(plan.table(), new AppendFilesChange(files.added(), label)));
        }
        return files.rows();
    }

    /** Gives the number of new rows. */
    long overwrite(Plan.Overwrite plan) {
        FileChanges added = write(plan.rows());
        stage(plan.removal(), added.plus(work(plan.removal(), added.added())));
        return added.rows();
    }

    long remove(Plan.Removal plan) {
        FileChanges files = work(plan, List.of());
        if (files.rows() > 0) {
            stage(plan, files);
        }
        return files.rows();
    }

    private FileChanges write(Plan.Append plan) {
        Sql rows = probe.open(plan.rows());
        plan.first().forEach(transaction::apply);
        return FileChanges.adding(
                new DataFileWriter(plan.layout(), transaction.load(plan.table()).io(), workspace).write(rows));
    }

    private FileChanges work(Plan.Removal plan, List<DataFile> written) {
        if (plan instanceof Plan.Change change) {
            probe.stage(Changes.TABLE, change.changes());
            return new ChangeWriter(change.task(), workspace).write();
        } else if (plan instanceof Plan.Clear clear) {
            return FileChanges.removing(
                    Long.parseLong(workspace.duck().value(probe.open(clear.count()))),
                    clear.target().files());
        }
        return new PartitionRemover(((Plan.ClearPartitions) plan).task(), workspace).remove(written);
    }

    private void stage(Plan.Removal plan, FileChanges files) {
        if (!files.isEmpty()) {
            var change = new RowChange(
                    plan.basis(), files.added(), files.removed(), files.addedDeletes(), files.removedDeletes(), label);
            transaction.apply(new CatalogEdit.ChangeTable(plan.table(), change));
        }
    }
}
