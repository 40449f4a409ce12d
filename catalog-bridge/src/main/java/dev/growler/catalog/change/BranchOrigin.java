package dev.growler.catalog.change;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Where a branch was made from main, and by which run. Iceberg keeps neither, so each of our snapshots on a branch
 * repeats them, and they outlast the expiry of the earlier ones.
 *
 * @param base main's snapshot at the time, if it had one
 */
public record BranchOrigin(Optional<Long> base, String run) {
    private static final String BASE = "growler.branch-base";
    private static final String RUN = "growler.branch-run";

    /** Empty for a branch on which only other engines have written. */
    public static Optional<BranchOrigin> of(TableMetadata table, String branch) {
        Set<Long> onMain = Set.copyOf(ancestors(table, table.currentSnapshot()));
        SnapshotRef ref = table.ref(branch);
        return ancestors(table, ref == null ? null : table.snapshot(ref.snapshotId())).stream()
                .takeWhile(id -> !onMain.contains(id))
                .flatMap(id -> Stream.ofNullable(table.snapshot(id).summary()))
                .filter(summary -> summary.containsKey(RUN))
                .findFirst()
                .map(summary -> new BranchOrigin(
                        Optional.ofNullable(summary.get(BASE)).map(Long::valueOf), requireNonNull(summary.get(RUN))));
    }

    /** Whether main can move to the branch's head with no row lost, and none brought back that main has given up. */
    public static boolean canFastForward(TableMetadata table, String branch) {
        List<Long> history = ancestors(table, table.snapshot(table.ref(branch).snapshotId()));
        Optional<Long> main = Optional.ofNullable(table.currentSnapshot()).map(Snapshot::snapshotId);
        return of(table, branch)
                .map(origin -> origin.base().equals(main)
                        || history.stream()
                                .takeWhile(id -> !origin.base().equals(Optional.of(id)))
                                .anyMatch(id -> main.equals(Optional.of(id))))
                .orElseGet(() -> main.map(history::contains)
                        .orElseGet(() ->
                                table.snapshotLog().stream().noneMatch(entry -> history.contains(entry.snapshotId()))));
    }

    /** What the next snapshot of a branch says. One that others made begins where it last met main. */
    static Map<String, String> summaryOfNext(TableMetadata table, String branch, String run) {
        if (branch.equals(SnapshotRef.MAIN_BRANCH)) {
            return Map.of();
        }
        Snapshot head = SnapshotUtil.latestSnapshot(table, branch);
        Set<Long> onMain = Set.copyOf(ancestors(table, table.currentSnapshot()));
        BranchOrigin origin = of(table, branch)
                .orElseGet(() -> new BranchOrigin(
                        ancestors(table, head).stream()
                                .filter(onMain::contains)
                                .findFirst()
                                .or(() -> Optional.ofNullable(head)
                                        .map(Snapshot::snapshotId)
                                        .filter(id -> !isRootedInEmptiness(table, head))),
                        run));
        var summary = new HashMap<>(Map.of(RUN, origin.run()));
        origin.base().ifPresent(id -> summary.put(BASE, id.toString()));
        return summary;
    }

    /** Such a branch was made while the table had no rows. */
    private static boolean isRootedInEmptiness(TableMetadata table, @Nullable Snapshot head) {
        List<Long> history = ancestors(table, head);
        return table.currentSnapshot() == null
                && table.snapshotLog().stream().noneMatch(entry -> history.contains(entry.snapshotId()));
    }

    private static List<Long> ancestors(TableMetadata table, @Nullable Snapshot head) {
        return head == null ? List.of() : SnapshotUtil.ancestorIds(head, table::snapshot);
    }
}
