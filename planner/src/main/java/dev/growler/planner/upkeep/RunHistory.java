package dev.growler.planner.upkeep;

import dev.growler.catalog.change.Restoration;
import dev.growler.catalog.change.Runs;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;

/** Finds what main of one table was before a run first changed it. */
record RunHistory(TableVersion table, String run) {
    /** Empty if main shows no change of the run. It fails if another run has changed rows since, or if that state has expired. */
    Optional<TableVersion> before() {
        List<Snapshot> changes = states().stream()
                .filter(snapshot -> !DataOperations.REPLACE.equals(snapshot.operation()))
                .toList();
        int first = changes.stream().map(Runs::of).toList().lastIndexOf(Optional.of(run));
        if (first < 0) {
            return Optional.empty();
        }
        for (Snapshot later : changes.subList(0, first)) {
            if (!Runs.of(later).equals(Optional.of(run))) {
                String writer = Runs.of(later)
                        .map(other -> "run " + other
                                + Runs.scriptOf(later)
                                        .map(script -> " of " + script)
                                        .orElse(""))
                        .orElse("another engine");
                throw refusal("%s has written to table %s since. RESTORE TABLE goes back past that too"
                        .formatted(writer, table.id()));
            }
        }
        Snapshot start = changes.get(first);
        Optional<Long> previous = previous(start);
        if (previous.isEmpty() && start.sequenceNumber() <= 1) {
            return Optional.of(table.withSnapshot(null));
        }
        return Optional.of(table.at(previous.map(table.metadata()::snapshot)
                .orElseThrow(
                        () -> refusal("the snapshot that table %s had before it has expired".formatted(table.id())))));
    }

    /** Main's snapshots, each followed by the one that it took the place of. */
    private List<Snapshot> states() {
        var states = new LinkedHashSet<Snapshot>();
        Optional<Snapshot> at = Optional.ofNullable(table.metadata().currentSnapshot());
        while (at.isPresent() && states.add(at.get())) {
            at = previous(at.get()).map(table.metadata()::snapshot);
        }
        return List.copyOf(states);
    }

    /** A snapshot of CREATE OR REPLACE has no parent, so only the log of main tells what came before it. */
    private Optional<Long> previous(Snapshot snapshot) {
        return Restoration.replacedBy(snapshot)
                .or(() -> Optional.ofNullable(snapshot.parentId()))
                .or(() -> table.metadata().snapshotLog().stream()
                        .takeWhile(entry -> entry.snapshotId() != snapshot.snapshotId()
                                && entry.timestampMillis() <= snapshot.timestampMillis())
                        .reduce((earlier, later) -> later)
                        .map(HistoryEntry::snapshotId));
    }

    private GrowlerException refusal(String reason) {
        return new GrowlerException(SqlState.NOT_READY, "Cannot undo run %s: %s".formatted(run, reason));
    }
}
