package dev.growler.executor.statement;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.IdentityMark;
import dev.growler.catalog.table.TableVersion;
import dev.growler.executor.keys.KeyCheck;
import dev.growler.planner.change.RowCompletion;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.read.RuleAudit;
import dev.growler.planner.read.RuleSettings;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.IdentityColumn;
import dev.growler.planner.rules.TableRules;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;

/** Does what a table's rules ask once a statement has added files: checks their keys, and records how far identity columns have counted. */
record AddedRows(Attempt attempt, String branch) {
    /** The table on the branch that is written, as the transaction now has it. */
    TableVersion head(TableIdentifier id) {
        TableVersion table = attempt.edits().load(id);
        return branch.equals(attempt.edits().label().branch())
                ? table
                : table.withSnapshot(SnapshotUtil.latestSnapshot(table.metadata(), branch));
    }

    /** For new rows that join all of those which the table had before. */
    void appended(TableVersion before, WriteLayout layout, List<DataFile> files) {
        check(before.id(), layout, files, !attempt.commitsItself(), check -> check.checkNew(before));
    }

    /** For new rows that take the place of others. */
    void overwritten(TableIdentifier id, WriteLayout layout, List<DataFile> files) {
        check(id, layout, files, false, check -> check.checkNew(head(id)));
    }

    /** For files that may also hold rows which were only changed or copied. */
    void changed(TableVersion before, WriteLayout layout, List<DataFile> files) {
        check(before.id(), layout, files, false, check -> check.checkChanged(before, head(before.id())));
    }

    /** For files that the statement has not written, so that none of their rows has been checked. */
    void imported(TableIdentifier id, List<DataFile> files) {
        TableVersion table = head(id);
        new RuleAudit(
                        rowsOf(table, files),
                        TableRules.of(table.metadata()),
                        attempt.context().lookup())
                .ofRows()
                .ifPresent(finding -> {
                    throw finding.refusing("add the files to table " + id);
                });
        overwritten(id, WriteLayout.of(table.metadata()), files);
    }

    private void check(
            TableIdentifier id, WriteLayout layout, List<DataFile> files, boolean isFinal, Consumer<KeyCheck> step) {
        if (files.isEmpty()) {
            return;
        }
        RuleSettings.check(layout.rules(), attempt.context().lookup());
        for (Constraint key : layout.keysToCheck(id.name())) {
            var check = new KeyCheck(key, head(id), files, attempt.context());
            step.accept(check);
            attempt.edits().apply(new CatalogEdit.ChangeTable(id, check.againstRivals(head(id), branch, isFinal)));
        }
        for (Types.NestedField column : layout.rules().identityColumns()) {
            IdentityColumn before = layout.rules().identity(column).orElseThrow();
            IdentityColumn after = RowCompletion.counting(
                    before, column, rowsOf(head(id), files), attempt.context().lookup());
            if (!after.equals(before)) {
                attempt.edits()
                        .apply(new CatalogEdit.ChangeTable(
                                id,
                                new IdentityMark(
                                        column.fieldId(), after.lastValue().orElseThrow())));
            }
        }
    }

    private static Scan rowsOf(TableVersion table, List<DataFile> files) {
        return ScanPlanner.of(table, List.of(), false).whole(files);
    }
}
