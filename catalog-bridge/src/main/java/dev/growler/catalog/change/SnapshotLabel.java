package dev.growler.catalog.change;

import dev.growler.catalog.ManifestWorkers;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;

/** Where a change's snapshot goes, and what its summary says beyond Iceberg's own counts. */
public record SnapshotLabel(String branch, Map<String, String> summary) {
    public SnapshotLabel with(Map<String, String> more) {
        var all = new HashMap<>(summary);
        all.putAll(more);
        return new SnapshotLabel(branch, all);
    }

    void commit(SnapshotUpdate<?> update, Table table) {
        update.scanManifestsWith(ManifestWorkers.of(table.snapshot(branch), table.io()));
        update.writeManifestsWith(ManifestWorkers.forWriting(), 1);
        summary.forEach(update::set);
        BranchOrigin.summaryOfNext(
                        ((HasTableOperations) table).operations().current(),
                        branch,
                        summary.getOrDefault("growler.run-id", ""))
                .forEach(update::set);
        update.toBranch(branch);
        update.commit();
    }
}
