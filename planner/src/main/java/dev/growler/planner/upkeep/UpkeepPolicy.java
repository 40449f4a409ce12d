package dev.growler.planner.upkeep;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.CommitReceipt;
import dev.growler.catalog.change.Restoration;
import dev.growler.catalog.change.UpkeepRules;
import dev.growler.catalog.table.TableVersion;
import dev.growler.planner.plan.CompactionTask;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.retention.RetentionPlanner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.PropertyUtil;

/**
 * What a table with automatic upkeep does after a commit. Files are merged only with others of a like size, so each rewrite
 * of a row puts it into a file at least three times as large, and one round's work is bounded.
 */
public final class UpkeepPolicy {
    private static final int COMMITS_A_ROUND = 8;

    /** A round lists all files, so a table takes one commit longer for each so many. */
    private static final int FILES_A_COMMIT = 1000;

    /** A round adds a snapshot to the history that every commit writes, so a table without deletes takes one commit longer for each so many. */
    private static final int SNAPSHOTS_A_COMMIT = 16;

    private static final int MOST_APPENDS_A_ROUND = 32;

    private static final int LEAST_FILES = 5;
    private static final int LEAST_GROWTH = 3;
    private static final double MOST_DELETED = 0.1;
    private static final long BYTES_A_ROUND = 32L << 20;
    private static final int FILES_A_ROUND = 2000;

    /** An expiry reads the manifests of all tables, so it waits until one in so many snapshots can go. */
    private static final int SNAPSHOTS_AN_EXPIRED = 5;

    private UpkeepPolicy() {}

    /** Whether the commit has ended a round. It needs no state, so it holds when each write is a process of its own. */
    public static boolean isDue(CommitReceipt commit) {
        Snapshot head = commit.metadata().currentSnapshot();
        if (head == null
                || commit.previous().isEmpty()
                || Restoration.replacedBy(head).isPresent()) {
            return false;
        }
        long byHistory = total(head, SnapshotSummary.TOTAL_DELETE_FILES_PROP) > 0
                ? 0
                : Math.min(commit.metadata().snapshots().size() / SNAPSHOTS_A_COMMIT, MOST_APPENDS_A_ROUND);
        long round =
                Math.max(COMMITS_A_ROUND, Long.highestOneBit(Math.max(dataFiles(head) / FILES_A_COMMIT, byHistory)));
        return counter(head) / round > counter(commit.previous().get()) / round;
    }

    public static Plan compaction(TableVersion table) {
        if (!UpkeepRules.mayCompact(table.metadata())) {
            return Plan.Edit.of();
        }
        Scan all = ScanPlanner.plan(table, Expressions.alwaysTrue(), true);
        CompactionRules rules = CompactionRules.thorough(table.metadata());
        List<List<FileScanTask>> wanted = all.partitions().stream()
                .filter(partition ->
                        partition.get(0).file().specId() == table.metadata().defaultSpecId())
                .map(partition -> worthRewriting(partition, rules))
                .filter(group -> !group.isEmpty())
                .sorted(Comparator.comparingLong(group -> bytes(group) / group.size()))
                .toList();
        var groups = new ArrayList<List<FileScanTask>>();
        long bytes = 0;
        int files = 0;
        for (List<FileScanTask> group : wanted) {
            if (bytes + bytes(group) <= BYTES_A_ROUND && files + group.size() <= FILES_A_ROUND) {
                groups.add(group);
                bytes += bytes(group);
                files += group.size();
            }
        }
        return groups.isEmpty()
                ? Plan.Edit.of()
                : new Plan.Compact(
                        table, CompactionTask.of(WriteLayout.of(table.metadata()), all, groups), true, true, false);
    }

    /** History is the user's, so snapshots expire only in a table that sets its own retention. */
    public static Plan expiry(TableVersion table, CatalogView catalog) {
        TableMetadata metadata = table.metadata();
        Long retention =
                PropertyUtil.propertyAsNullableLong(metadata.properties(), TableProperties.MAX_SNAPSHOT_AGE_MS);
        if (retention == null || !metadata.propertyAsBoolean(TableProperties.GC_ENABLED, true)) {
            return Plan.Edit.of();
        }
        int least = Math.max(COMMITS_A_ROUND / 2, metadata.snapshots().size() / SNAPSHOTS_AN_EXPIRED);
        return RetentionPlanner.expireAtLeast(least, table, catalog);
    }

    /** The most of a partition's smallest files that are of a like size, and the files that have lost many rows. */
    private static List<FileScanTask> worthRewriting(List<FileScanTask> partition, CompactionRules rules) {
        List<FileScanTask> ascending = partition.stream()
                .sorted(Comparator.comparingLong(FileScanTask::length))
                .limit(FILES_A_ROUND)
                .toList();
        int taken = 0;
        long total = 0;
        for (int count = 1; count <= ascending.size(); count++) {
            FileScanTask largest = ascending.get(count - 1);
            total += largest.length();
            if (count >= LEAST_FILES
                    && rules.isSmall(largest)
                    && total <= BYTES_A_ROUND
                    && total >= LEAST_GROWTH * largest.length()) {
                taken = count;
            }
        }
        var group = new ArrayList<>(ascending.subList(0, taken));
        long bytes = bytes(group);
        for (FileScanTask file : ascending.subList(taken, ascending.size())) {
            if ((CompactionPlanner.deletedShare(file) >= MOST_DELETED
                            || file.deletes().size() >= LEAST_FILES)
                    && bytes + file.length() <= BYTES_A_ROUND) {
                group.add(file);
                bytes += file.length();
            }
        }
        return group;
    }

    /** Format version 1 has no sequence numbers. */
    private static long counter(Snapshot snapshot) {
        return snapshot.sequenceNumber() > 0 ? snapshot.sequenceNumber() : dataFiles(snapshot);
    }

    private static long dataFiles(Snapshot snapshot) {
        return total(snapshot, SnapshotSummary.TOTAL_DATA_FILES_PROP);
    }

    private static long total(Snapshot snapshot, String property) {
        return snapshot.summary() == null ? 0 : PropertyUtil.propertyAsLong(snapshot.summary(), property, 0);
    }

    private static long bytes(List<FileScanTask> files) {
        return files.stream().mapToLong(FileScanTask::length).sum();
    }
}
