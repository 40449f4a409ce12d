package dev.growler.catalog;

import dev.growler.catalog.change.AppendFilesChange;
import dev.growler.catalog.change.Replacement;
import dev.growler.catalog.change.SnapshotLabel;
import dev.growler.catalog.table.RuleProperties;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.catalog.TableIdentifier;

/** The snapshots without rows that a commit adds, where a change of a table would otherwise go unseen. */
final class EmptySnapshots {
    private EmptySnapshots() {}

    static PendingCommit addedTo(PendingCommit pending, boolean mergesCommits) {
        var nothing = new AppendFilesChange(List.of(), new SnapshotLabel(SnapshotRef.MAIN_BRANCH, Map.of()));
        PendingCommit whole = pending;
        for (Map.Entry<TableIdentifier, StagedTable> entry : pending.tables().entrySet()) {
            StagedTable table = entry.getValue();
            if (wasEmptied(table) || (mergesCommits && hasOnlyNewRules(table))) {
                whole = whole.with(entry.getKey(), table.with(entry.getKey(), nothing));
            }
        }
        return whole;
    }

    /**
     * The history of a table that was replaced and left without rows would go on naming the old snapshot as the current one, and time
     * travel would show the old rows.
     */
    private static boolean wasEmptied(StagedTable table) {
        return table.metadata().currentSnapshot() == null
                && table.changes().stream().anyMatch(Replacement.class::isInstance)
                && !table.metadata().snapshotLog().isEmpty();
    }

    /**
     * A catalog that merges commits lets a writer require that no branch has moved, but not that no property has changed. With a new
     * snapshot, rows that were checked against the old rules cannot be committed after the new ones.
     */
    private static boolean hasOnlyNewRules(StagedTable table) {
        return table.stored() != null
                && !RuleProperties.areSame(table.stored().metadata(), table.metadata())
                && table.stored().metadata().refs().equals(table.metadata().refs());
    }
}
