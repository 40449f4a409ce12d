package dev.growler.executor;

import dev.growler.catalog.Transaction;
import dev.growler.catalog.change.AppendFilesChange;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.RowChange;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.write.ChangeWriter;
import dev.growler.executor.worker.write.DataFileWriter;
import dev.growler.executor.worker.write.FileChanges;
import dev.growler.planner.plan.Changes;
import dev.growler.planner.plan.Plan;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.catalog.TableIdentifier;

/** Does the data work of the plans that change rows, and stages the result in the transaction. */
final class TableWrites {
    private final Transaction transaction;
    private final Workspace workspace;
    private final DuckProbe probe;
    private final Map<String, String> summary;

    /** The summary is added to each snapshot's own. */
    TableWrites(Transaction transaction, Workspace workspace, DuckProbe probe, Map<String, String> summary) {
        this.transaction = transaction;
        this.workspace = workspace;
        this.probe = probe;
        this.summary = summary;
    }

    long append(Plan.Append plan) {
        Sql rows = probe.open(plan.rows());
        plan.first().forEach(transaction::apply);
        List<DataFile> files =
                new DataFileWriter(plan.layout(), transaction.load(plan.table()).io(), workspace).write(rows);
        if (!files.isEmpty()) {
            transaction.apply(new CatalogEdit.ChangeTable(plan.table(), new AppendFilesChange(files, summary)));
        }
        return files.stream().mapToLong(DataFile::recordCount).sum();
    }

    long change(Plan.Change plan) {
        probe.stage(Changes.TABLE, plan.changes());
        return stage(plan.table(), plan.basis(), new ChangeWriter(plan.task(), workspace).write());
    }

    long clear(Plan.Clear plan) {
        long rows = Long.parseLong(workspace.duck().value(probe.open(plan.count())));
        return stage(
                plan.table(),
                plan.basis(),
                FileChanges.removing(rows, plan.target().files()));
    }

    private long stage(TableIdentifier table, RowChange.Basis basis, FileChanges files) {
        if (files.rows() > 0) {
            var change = new RowChange(
                    basis, files.added(), files.removed(), files.addedDeletes(), files.removedDeletes(), summary);
            transaction.apply(new CatalogEdit.ChangeTable(table, change));
        }
        return files.rows();
    }
}
