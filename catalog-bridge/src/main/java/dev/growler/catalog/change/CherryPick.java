package dev.growler.catalog.change;

import dev.growler.catalog.StagedOperations;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.SnapshotUtil;

/** Repeats a snapshot's changes on main, in a snapshot whose id is known beforehand, unless main can just move to it. */
public record CherryPick(long source, long newSnapshotId) implements TableChange {
    @Override
    public void applyTo(Table table, TableOperations operations) {
        checkHistory(table);
        var picked = new StagedOperations(operations.current(), operations.io()) {
            @Override
            public long newSnapshotId() {
                return newSnapshotId;
            }
        };
        try {
            new BaseTable(picked, table.name(), report -> {})
                    .manageSnapshots()
                    .cherrypick(source)
                    .commit();
        } catch (ValidationException e) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT, "In table %s: %s".formatted(table.name(), e.getMessage()), e);
        }
        operations.commit(operations.current(), picked.current());
    }

    /** Iceberg finds an earlier pick among main's snapshots, and so only as long as they have not expired. */
    private void checkHistory(Table table) {
        Snapshot picked = table.snapshot(source);
        Snapshot oldest = SnapshotUtil.oldestAncestor(table);
        if (oldest != null && oldest.parentId() != null && oldest.timestampMillis() > picked.timestampMillis()) {
            throw new GrowlerException(
                    SqlState.NOT_READY,
                    "Cannot tell whether main of table %s has had snapshot %d already, as its history since then has partly expired. Copy the rows with table_changes instead"
                            .formatted(table.name(), source));
        }
    }

    /** Which snapshot main ends on has been told to the user already. */
    @Override
    public boolean canReplay(TableMetadata base, TableMetadata latest, boolean alone) {
        return false;
    }
}
