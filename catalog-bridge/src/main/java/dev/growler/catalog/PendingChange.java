package dev.growler.catalog;

import dev.growler.catalog.change.Replacement;
import dev.growler.catalog.change.RowCounts;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction would do to one table, view or schema.
 *
 * @param filesRemoved those that leave the table's current state, but stay in its history
 * @param filesDeleted those that leave the storage
 */
public record PendingChange(
        String name, String action, RowCounts rows, long filesAdded, long filesRemoved, long filesDeleted) {

    static List<PendingChange> of(PendingCommit pending) {
        var changes = new LinkedHashMap<String, PendingChange>();
        Consumer<PendingChange> add = change -> changes.merge(change.name(), change, PendingChange::then);
        pending.edits().forEach(edit -> edit.accept(new EditDescriptions(add)));
        pending.tables().forEach((id, table) -> {
            if (table.isChanged()) {
                add.accept(of(id, table));
            }
        });
        return List.copyOf(changes.values());
    }

    private static PendingChange of(TableIdentifier id, StagedTable table) {
        TableMetadata before = table.stored() == null ? null : table.stored().metadata();
        TableMetadata after = table.metadata();
        Set<Long> shownBefore = before == null ? Set.of() : shown(before);
        Set<Long> shownAfter = shown(after);
        // A snapshot that a branch already had counts once main gets it.
        List<Snapshot> snapshots = after.snapshots().stream()
                .filter(snapshot -> before == null
                        || before.snapshot(snapshot.snapshotId()) == null
                        || (shownAfter.contains(snapshot.snapshotId()) && !shownBefore.contains(snapshot.snapshotId())))
                .toList();
        return new PendingChange(
                id.toString(),
                action(table, before, !snapshots.isEmpty()),
                snapshots.stream().map(RowCounts::of).reduce(RowCounts.NONE, RowCounts::plus),
                sum(snapshots, SnapshotSummary.ADDED_FILES_PROP, SnapshotSummary.ADDED_DELETE_FILES_PROP),
                sum(snapshots, SnapshotSummary.DELETED_FILES_PROP, SnapshotSummary.REMOVED_DELETE_FILES_PROP),
                0);
    }

    private static String action(StagedTable table, @Nullable TableMetadata before, boolean hasSnapshots) {
        if (before == null) {
            return "create";
        } else if (table.changes().stream().anyMatch(Replacement.class::isInstance)) {
            return "replace";
        } else if (hasSnapshots) {
            return "write";
        } else if (!Objects.equals(before.currentSnapshot(), table.metadata().currentSnapshot())) {
            return "roll back";
        }
        return table.metadata().snapshots().size() < before.snapshots().size() ? "expire snapshots" : "alter";
    }

    private static Set<Long> shown(TableMetadata table) {
        return table.currentSnapshot() == null
                ? Set.of()
                : Set.copyOf(SnapshotUtil.ancestorIds(table.currentSnapshot(), table::snapshot));
    }

    private static long sum(List<Snapshot> snapshots, String... keys) {
        return snapshots.stream()
                .filter(snapshot -> snapshot.summary() != null)
                .flatMapToLong(snapshot ->
                        Arrays.stream(keys).mapToLong(key -> PropertyUtil.propertyAsLong(snapshot.summary(), key, 0)))
                .sum();
    }

    private PendingChange then(PendingChange next) {
        return new PendingChange(
                name,
                action.contains(next.action) ? action : action + ", " + next.action,
                rows.plus(next.rows),
                filesAdded + next.filesAdded,
                filesRemoved + next.filesRemoved,
                filesDeleted + next.filesDeleted);
    }
}
