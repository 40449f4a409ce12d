package dev.growler.catalog;

import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;

/** Some catalogs, such as Nessie, show only a table's latest snapshot, and give it no parent. */
public final class Ancestry {
    private Ancestry() {}

    /** Whether it names no parent, and yet holds or removes files that an earlier snapshot added. */
    public static boolean isHidden(Snapshot snapshot) {
        Map<String, String> summary = snapshot.summary();
        return snapshot.parentId() == null
                && snapshot.sequenceNumber() > 1
                && summary != null
                && (summary.containsKey(SnapshotSummary.DELETED_FILES_PROP)
                        || !summary.getOrDefault(SnapshotSummary.TOTAL_DATA_FILES_PROP, "0")
                                .equals(summary.getOrDefault(SnapshotSummary.ADDED_FILES_PROP, "0")));
    }
}
