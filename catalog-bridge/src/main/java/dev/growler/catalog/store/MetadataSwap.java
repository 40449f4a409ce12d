package dev.growler.catalog.store;

import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;

/** A table's next metadata, which is to take the place of its latest. */
public record MetadataSwap(
        TableIdentifier table, TableOperations operations, TableMetadata latest, TableMetadata next) {
    public void commit() {
        operations.commit(latest, next);
    }

    /** Whether the table now shows it. Only a new snapshot or a moved branch can be told from a rival's work. */
    public boolean hasLanded() {
        TableMetadata now = operations.refresh();
        List<Long> added = next.snapshots().stream()
                .map(Snapshot::snapshotId)
                .filter(id -> latest.snapshot(id) == null)
                .toList();
        return added.isEmpty()
                ? !next.refs().equals(latest.refs()) && now.refs().equals(next.refs())
                : added.stream().anyMatch(id -> now.snapshot(id) != null);
    }
}
