package dev.growler.catalog.change;

import dev.growler.catalog.storage.RealPaths;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * Removes snapshots and refs, on the understanding that the table then needs none of some files. With nothing to remove
 * it commits nothing, and only makes sure of that.
 *
 * @param base the table as the expiry was worked out from it
 * @param doomed the real paths of the files that will be deleted
 * @param keptManifests manifests that are known to name none of those
 */
public record ExpiryChange(
        TableMetadata base, Set<Long> snapshots, Set<String> refs, Set<String> doomed, Set<String> keptManifests)
        implements TableChange {
    @Override
    public void applyTo(Table table, TableOperations operations) {
        TableMetadata current = operations.current();
        if (!snapshots.isEmpty() || !refs.isEmpty()) {
            TableMetadata.Builder expired = TableMetadata.buildFrom(current);
            refs.forEach(expired::removeRef);
            operations.commit(current, expired.removeSnapshots(snapshots).build());
        }
        var paths = new RealPaths();
        BiConsumer<String, TableFiles.Kind> check = (file, kind) ->
                ValidationException.check(!doomed.contains(paths.of(file)), "The file %s is in use again", file);
        var files = new TableFiles(operations.current(), operations.io(), keptManifests);
        files.visitOwn(check);
        files.visit(addedTo(current), check);
    }

    /** Rivals may have built on what stays, but must not have gone back to what goes, or asked to keep more. */
    @Override
    public boolean canReplay(TableMetadata stored, TableMetadata latest, boolean alone) {
        return alone
                && latest.properties().equals(base.properties())
                && snapshots.stream().allMatch(id -> latest.snapshot(id) != null)
                && refs.stream().allMatch(name -> Objects.equals(base.ref(name), latest.ref(name)))
                && addedTo(latest).stream().noneMatch(this::stemsFromExpired)
                && latest.refs().entrySet().stream()
                        .allMatch(ref -> refs.contains(ref.getKey()) || allows(ref.getKey(), ref.getValue()));
    }

    private List<Snapshot> addedTo(TableMetadata latest) {
        return latest.snapshots().stream()
                .filter(snapshot -> base.snapshot(snapshot.snapshotId()) == null)
                .toList();
    }

    private boolean stemsFromExpired(Snapshot added) {
        String picked = added.summary() == null ? null : added.summary().get(SnapshotSummary.SOURCE_SNAPSHOT_ID_PROP);
        return (added.parentId() != null && snapshots.contains(added.parentId()))
                || (picked != null && snapshots.contains(Long.valueOf(picked)));
    }

    private boolean allows(String name, SnapshotRef ref) {
        SnapshotRef before = base.ref(name);
        boolean keepsNoMore = (ref.minSnapshotsToKeep() == null && ref.maxSnapshotAgeMs() == null && before == null)
                || (before != null
                        && SnapshotRef.builderFrom(before, ref.snapshotId())
                                .build()
                                .equals(ref));
        return keepsNoMore && !snapshots.contains(ref.snapshotId());
    }
}
