package dev.growler.planner.upkeep;

import dev.growler.catalog.change.ExpiredRuns;
import dev.growler.catalog.change.MainHistory;
import dev.growler.catalog.change.RunStart;
import dev.growler.catalog.change.Runs;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;

/** Finds what main of one table was before a run first changed it. */
record RunHistory(TableVersion table, String run) {
    /** Empty if main shows no change of the run. It fails if another run has changed rows since, or if that state is not known. */
    Optional<RunStart> start() {
        List<Snapshot> changes = new MainHistory(table.metadata())
                .states().stream()
                        .filter(snapshot -> !DataOperations.REPLACE.equals(snapshot.operation()))
                        .toList();
        int first = changes.stream().map(Runs::of).toList().lastIndexOf(Optional.of(run));
        if (first < 0) {

            return Optional.empty();
        }
        RunStart start = RunStart.of(changes.get(first))
                .orElseThrow(() -> refusal(
                        "an earlier release wrote its snapshots of table %s. Use RESTORE TABLE".formatted(table.id())));
        long began = start.snapshot()
                .map(id -> Optional.ofNullable(table.metadata().snapshot(id))
                        .orElseThrow(this::expired)
                        .timestampMillis())
                .orElse(Long.MIN_VALUE);
        // A rival may also have committed between the run's first look at the table and its first commit.
        Stream.concat(
                        changes.stream().limit(first),
                        changes.stream().skip(first + 1L).filter(snapshot -> snapshot.timestampMillis() > began))
                .filter(snapshot -> !Runs.of(snapshot).equals(Optional.of(run)))
                .findFirst()
                .ifPresent(later -> {
                    String writer = Runs.of(later)
                            .map(other -> "run " + other
                                    + Runs.scriptOf(later)
                                            .map(script -> " of " + script)
                                            .orElse(""))
                            .orElse("another engine");
                    throw refusal("%s has written to table %s since. RESTORE TABLE goes back past that too"
                            .formatted(writer, table.id()));
                });
        if (start.created() && !start.table().equals(table.id().name())) {
            throw refusal("it created table %s under the name %s, and a renaming cannot be undone. Rename it back first"
                    .formatted(table.id(), start.table()));
        }
        return Optional.of(start);
    }

    /** The times at which the run's connections began, as far as this table tells. */
    LongStream beginnings() {
        return table.metadata().snapshots().stream()
                .filter(snapshot -> Runs.of(snapshot).equals(Optional.of(run)))
                .mapToLong(Runs::beganAt);
    }

    /** Fails unless the table still shows every change that the run has made to it. */
    void checkShowsAll(long runBegan) {
        ExpiredRuns expired = ExpiredRuns.of(table.metadata());
        if (expired.lastChanges().containsKey(run)) {
            throw expired();
        } else if (expired.unknownUntil() >= runBegan) {
            throw refusal(
                    "table %s has lost snapshots that may be the run's, and has no record of who made them. RESTORE TABLE takes back single tables"
                            .formatted(table.id()));
        }
    }

    TableVersion at(RunStart start) {
        return table.withSnapshot(
                        start.snapshot().map(table.metadata()::snapshot).orElse(null))
                .withSchema(Optional.ofNullable(table.metadata().schemasById().get(start.schemaId()))
                        .orElseThrow(this::expired));
    }

    boolean createdIt() {
        return table.metadata().snapshots().stream()
                .anyMatch(snapshot -> Runs.of(snapshot).equals(Optional.of(run))
                        && RunStart.of(snapshot).filter(RunStart::created).isPresent());
    }

    private GrowlerException expired() {
        return refusal("the state that table %s had before it has expired".formatted(table.id()));
    }

    private GrowlerException refusal(String reason) {
        return new GrowlerException(SqlState.NOT_READY, "Cannot undo run %s: %s".formatted(run, reason));
    }
}
