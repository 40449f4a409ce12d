package dev.growler.executor.statement;

import dev.growler.catalog.change.AppendFilesChange;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.RowChange;
import dev.growler.catalog.change.RowCounts;
import dev.growler.catalog.change.SnapshotLabel;
import dev.growler.catalog.table.Materialization;
import dev.growler.catalog.table.TableVersion;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.session.RefreshOnly;
import dev.growler.executor.session.StatementCatalog;
import dev.growler.executor.work.DataWork;
import dev.growler.executor.worker.write.FileChanges;
import dev.growler.executor.worker.write.PartitionRemover;
import dev.growler.planner.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.catalog.TableIdentifier;

/** Does the data work of the plans that change rows, and stages the result in the transaction. */
public final class TableWrites {
    private final Attempt attempt;
    private final StatementCatalog edits;
    private final Workspace workspace;
    private final DataWork work;
    private final SnapshotLabel label;

    TableWrites(Attempt attempt, SnapshotLabel label) {
        this.attempt = attempt;
        this.label = label;
        this.edits = attempt.edits();
        this.workspace = attempt.workspace();
        this.work = attempt.work();
    }

    public TableWrites labelled(UnaryOperator<SnapshotLabel> change) {
        return new TableWrites(attempt, change.apply(label));
    }

    /** Any other change to the view since it was read is a conflict, as the new rows were worked out from the old. */
    public RowCounts refresh(Plan.Refresh plan) {
        edits.dependOn(plan.view());
        plan.sources().forEach(edits::keepSnapshots);
        plan.first().forEach(edits::apply);
        return labelled(old -> old.with(Map.of(Materialization.RECORD, plan.record())))
                .run(plan.write());
    }

    /** Comes before any work on a table's rows. */
    public void prepare(TableIdentifier table) {
        edits.prepare(table);
        RefreshOnly.checkRows(edits.load(table), label);
    }

    public RowCounts run(Plan.Write plan) {
        return plan.accept(new Plan.WriteVisitor<>() {
            @Override
            public RowCounts visit(Plan.Append append) {
                return append(append);
            }

            @Override
            public RowCounts visit(Plan.Overwrite overwrite) {
                return overwrite(overwrite);
            }

            @Override
            public RowCounts visit(Plan.Change change) {
                return remove(change);
            }

            @Override
            public RowCounts visit(Plan.Clear clear) {
                return remove(clear);
            }

            @Override
            public RowCounts visit(Plan.ClearPartitions clear) {
                return remove(clear);
            }
        });
    }

    private RowCounts append(Plan.Append plan) {
        FileChanges files = write(plan);
        TableVersion before = addedRows().head(plan.table());
        stageAppend(plan.table(), files.added());
        addedRows().appended(before, plan.layout(), files.added());
        return new RowCounts(files.rows(), 0, 0);
    }

    private RowCounts overwrite(Plan.Overwrite plan) {
        FileChanges added = write(plan.rows());
        DataWork.Changed removal = take(plan.removal(), added.added());
        RowCounts rows = removal.rows().plus(new RowCounts(added.rows(), 0, 0));
        stage(plan.removal(), added.plus(removal.files()), rows);
        addedRows().overwritten(plan.rows().table(), plan.rows().layout(), added.added());
        return rows;
    }

    private RowCounts remove(Plan.Removal plan) {
        prepare(plan.table());
        DataWork.Changed removal = take(plan, List.of());
        if (removal.rows().total() > 0 || remembersKeys()) {
            TableVersion before = addedRows().head(plan.table());
            stage(plan, removal.files(), removal.rows());
            if (plan instanceof Plan.Change change
                    && removal.rows().inserted() + removal.rows().updated() > 0) {
                addedRows()
                        .changed(before, change.task().layout(), removal.files().added());
            }
        } else {
            edits.dependOn(plan.table());
            stageAppend(plan.table(), List.of());
        }
        return removal.rows();
    }

    private AddedRows addedRows() {
        return new AddedRows(attempt, label.branch());
    }

    private FileChanges write(Plan.Append plan) {
        plan.first().forEach(edits::apply);
        prepare(plan.table());
        return FileChanges.adding(
                work.append(plan.rows(), plan.layout(), edits.load(plan.table()).io()));
    }

    private DataWork.Changed take(Plan.Removal plan, List<DataFile> written) {
        return plan.accept(new Plan.RemovalVisitor<>() {
            @Override
            public DataWork.Changed visit(Plan.Change change) {
                return work.change(change.changes(), change.task());
            }

            @Override
            public DataWork.Changed visit(Plan.Clear clear) {
                long rows = Long.parseLong(workspace.duck().value(work.open(clear.count())));
                return deleted(FileChanges.removing(rows, clear.target().files()));
            }

            @Override
            public DataWork.Changed visit(Plan.ClearPartitions clear) {
                return deleted(new PartitionRemover(clear.task(), workspace).remove(written));
            }
        });
    }

    private static DataWork.Changed deleted(FileChanges files) {
        return new DataWork.Changed(files, new RowCounts(0, 0, files.rows()));
    }

    private void stage(Plan.Removal plan, FileChanges files, RowCounts rows) {
        if (!files.isEmpty() || remembersKeys()) {
            var change = new RowChange(
                    plan.basis(),
                    files.added(),
                    files.removed(),
                    files.addedDeletes(),
                    files.removedDeletes(),
                    label.with(rows.summary()).counting(rows));
            edits.apply(new CatalogEdit.ChangeTable(plan.table(), change));
        } else {
            stageAppend(plan.table(), List.of());
        }
    }

    /** The deletion of a key that is not stored changes no file, but conflicts with a rival that stores the key. */
    private boolean remembersKeys() {
        return !label.load().added().runs().isEmpty();
    }

    /** Without files it takes a snapshot only to record a load or a refresh. */
    private void stageAppend(TableIdentifier table, List<DataFile> files) {
        if (!files.isEmpty() || label.load().changes() || label.refreshes()) {
            var rows = new RowCounts(
                    files.stream().mapToLong(DataFile::recordCount).sum(), 0, 0);
            edits.apply(new CatalogEdit.ChangeTable(table, new AppendFilesChange(files, label.counting(rows))));
        }
    }
}
