package dev.growler.planner.derived;

import dev.growler.catalog.change.RowCounts;
import dev.growler.catalog.table.Ancestry;
import dev.growler.catalog.table.TableVersion;
import dev.growler.planner.context.Scope;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.util.PropertyUtil;

/** A table as a refresh has read it. The snapshot is empty if it had none. */
public record SourceVersion(List<String> path, String uuid, Optional<Long> snapshot, int schemaId) {
    /**
     * What has become of it.
     *
     * @param lost why its changes cannot be told, if so
     * @param before the table with the rows that it had, if it has other ones now
     * @param rows about how many rows have been written or deleted since
     */
    public record Fate(Optional<String> lost, Optional<TableVersion> before, long rows) {
        private static Fate lost(String reason) {
            return new Fate(Optional.of(reason), Optional.empty(), 0);
        }
    }

    public static SourceVersion of(TableVersion table) {
        return new SourceVersion(
                Scope.path(table.id()),
                String.valueOf(table.metadata().uuid()),
                Optional.ofNullable(table.snapshot()).map(Snapshot::snapshotId),
                table.schema().schemaId());
    }

    public String name() {
        return String.join(".", path.subList(1, path.size()));
    }

    public Optional<TableVersion> find(Scope scope) {
        return scope.findTable(path).map(scope.catalog()::load);
    }

    public boolean hasColumnsOf(TableVersion table) {
        return schemaId == table.schema().schemaId();
    }

    Fate fate(Scope scope) {
        return find(scope)
                .filter(table -> String.valueOf(table.metadata().uuid()).equals(uuid))
                .map(this::fate)
                .orElseGet(() -> Fate.lost("table %s has been dropped or replaced".formatted(name())));
    }

    private Fate fate(TableVersion table) {
        long rows = 0;
        boolean hasChanged = false;
        Snapshot at = table.snapshot();
        while (at != null && !snapshot.equals(Optional.of(at.snapshotId()))) {
            Snapshot parent = at.parentId() == null ? null : table.metadata().snapshot(at.parentId());
            if (Ancestry.isHidden(at)) {
                return Fate.lost("the catalog shows no history of table " + name());
            } else if (parent == null && at.parentId() != null) {
                // A compaction has the rows of the snapshot before it, and so can stand for it.
                if (snapshot.equals(Optional.of(at.parentId())) && !Ancestry.changesRows(at)) {
                    break;
                }
                return Fate.lost("snapshots of table %s have expired".formatted(name()));
            } else if (Ancestry.changesRows(at)) {
                hasChanged = true;
                rows += rowsOf(at);
            }
            at = parent;
        }
        return at == null && snapshot.isPresent()
                ? Fate.lost("table %s has been rolled back or replaced".formatted(name()))
                : new Fate(Optional.empty(), hasChanged ? Optional.of(table.withSnapshot(at)) : Optional.empty(), rows);
    }

    /** A rewritten file counts whole, as it has to be compared with the one that it replaces. */
    private static long rowsOf(Snapshot snapshot) {
        Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
        return Math.max(
                RowCounts.of(snapshot).total(),
                Stream.of(SnapshotSummary.ADDED_RECORDS_PROP, SnapshotSummary.DELETED_RECORDS_PROP)
                        .mapToLong(key -> PropertyUtil.propertyAsLong(summary, key, 0))
                        .sum());
    }
}
