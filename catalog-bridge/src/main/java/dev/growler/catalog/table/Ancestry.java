package dev.growler.catalog.table;

import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** What a table's history tells of how its snapshots are related. */
public final class Ancestry {
    /** When the table was last replaced while it had other branches. It outlasts the expiry of the history that tells so. */
    public static final String REPLACED_AT = "growler.replaced-at-ms";

    private Ancestry() {}

    /** Whether a snapshot and main have a common ancestor, as far as their histories have not expired. */
    public static boolean isRelatedToMain(TableMetadata table, Snapshot snapshot) {
        return table.currentSnapshot() != null
                && !Collections.disjoint(lineage(table, table.currentSnapshot()), lineage(table, snapshot));
    }

    /** Whether CREATE OR REPLACE is known to have come between a snapshot and main. It starts main without a parent. */
    public static boolean isFromBeforeReplacement(TableMetadata table, Snapshot snapshot) {
        boolean replacedSince = table.propertyAsLong(REPLACED_AT, Long.MIN_VALUE) >= snapshot.timestampMillis()
                || (table.currentSnapshot() == null && !table.snapshotLog().isEmpty())
                || table.snapshotLog().stream()
                        .skip(1)
                        .flatMap(entry -> Stream.ofNullable(table.snapshot(entry.snapshotId())))
                        .anyMatch(start ->
                                start.parentId() == null && start.timestampMillis() >= snapshot.timestampMillis());
        return replacedSince && !isRelatedToMain(table, snapshot);
    }

    /** Whether a snapshot is from before CREATE OR REPLACE, or may go on with a branch that is. */
    public static boolean mayHaveReplacedRows(TableMetadata table, Snapshot snapshot) {
        return isFromBeforeReplacement(table, snapshot)
                || (table.properties().containsKey(REPLACED_AT) && !isRelatedToMain(table, snapshot));
    }

    /** Whether a snapshot is or was main's, or an ancestor of one that was, as far as main's history has not expired. */
    public static boolean wasOnMain(TableMetadata table, Snapshot snapshot) {
        var seen = new HashSet<Long>();
        Stream.concat(
                        Stream.ofNullable(table.currentSnapshot()),
                        table.snapshotLog().stream()
                                .flatMap(entry -> Stream.ofNullable(table.snapshot(entry.snapshotId()))))
                .forEach(head -> {
                    for (Snapshot ancestor : SnapshotUtil.ancestorsOf(head.snapshotId(), table::snapshot)) {
                        if (!seen.add(ancestor.snapshotId())) {
                            break;
                        }
                    }
                });
        return seen.contains(snapshot.snapshotId());
    }

    /** The ids of a snapshot and its ancestors, with that of the first one that has expired. */
    private static Set<Long> lineage(TableMetadata table, Snapshot head) {
        var ids = new HashSet<>(Set.of(head.snapshotId()));
        for (Snapshot snapshot : SnapshotUtil.ancestorsOf(head.snapshotId(), table::snapshot)) {
            Stream.ofNullable(snapshot.parentId()).forEach(ids::add);
        }
        return ids;
    }

    /**
     * Whether it names no parent, and yet holds or removes files that an earlier snapshot added. Some catalogs, such as
     * Nessie, show only a table's latest snapshot in this way.
     */
    public static boolean isHidden(Snapshot snapshot) {
        Map<String, String> summary = snapshot.summary();
        return snapshot.parentId() == null
                && snapshot.sequenceNumber() > 1
                && summary != null
                && (summary.containsKey(SnapshotSummary.DELETED_FILES_PROP)
                        || !summary.getOrDefault(SnapshotSummary.TOTAL_DATA_FILES_PROP, "0")
                                .equals(summary.getOrDefault(SnapshotSummary.ADDED_FILES_PROP, "0")));
    }

    /** False only for a compaction, and for a snapshot of ours that has the files of its parent. */
    public static boolean changesRows(Snapshot snapshot) {
        Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
        return !DataOperations.REPLACE.equals(snapshot.operation())
                && !(DataOperations.APPEND.equals(snapshot.operation())
                        && summary.containsKey("growler.run-id")
                        && !summary.containsKey(SnapshotSummary.ADDED_FILES_PROP));
    }

    /** How many rows a snapshot's data files have, or 0 if it does not say. */
    public static long rowsOf(@Nullable Snapshot snapshot) {
        return snapshot == null || snapshot.summary() == null
                ? 0
                : PropertyUtil.propertyAsLong(snapshot.summary(), SnapshotSummary.TOTAL_RECORDS_PROP, 0);
    }
}
