package dev.growler.catalog.change;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** The states through which main of a table has gone, as far as its snapshots still show them. */
public record MainHistory(TableMetadata table) {
    /** Main's snapshots, each followed by the one that it took the place of. */
    public List<Snapshot> states() {
        var states = new LinkedHashSet<Snapshot>();
        Optional<Snapshot> at = Optional.ofNullable(table.currentSnapshot());
        while (at.isPresent() && states.add(at.get())) {
            at = previous(at.get()).map(table::snapshot);
        }
        return List.copyOf(states);
    }

    /** Whether main may have had a state before this one. Each snapshot that a table has ever had took a sequence number. */
    boolean hasPast(Snapshot snapshot) {
        return previous(snapshot).isPresent()
                || RunStart.of(snapshot).flatMap(RunStart::snapshot).isPresent()
                || (snapshot.sequenceNumber() > 1
                        && table.lastSequenceNumber() > table.snapshots().size());
    }

    /** A snapshot of CREATE OR REPLACE has no parent, so only the log of main tells what came before it. */
    private Optional<Long> previous(Snapshot snapshot) {
        return Restoration.replacedBy(snapshot)
                .or(() -> Optional.ofNullable(snapshot.parentId()))
                .or(() -> table.snapshotLog().stream()
                        .takeWhile(entry -> entry.snapshotId() != snapshot.snapshotId()
                                && entry.timestampMillis() <= snapshot.timestampMillis())
                        .reduce((earlier, later) -> later)
                        .map(HistoryEntry::snapshotId));
    }
}
