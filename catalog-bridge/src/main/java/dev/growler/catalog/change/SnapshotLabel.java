package dev.growler.catalog.change;

import java.util.Map;
import org.apache.iceberg.SnapshotUpdate;

/** Where a change's snapshot goes, and what its summary says beyond Iceberg's own counts. */
public record SnapshotLabel(String branch, Map<String, String> summary) {
    void commit(SnapshotUpdate<?> update) {
        summary.forEach(update::set);
        update.toBranch(branch);
        update.commit();
    }
}
