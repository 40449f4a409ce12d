package dev.growler.catalog.change;

import dev.growler.catalog.loads.LoadNote;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.table.ManifestWorkers;
import dev.growler.catalog.table.Materialization;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/**
 * Where a change's snapshot goes, what its summary says beyond Iceberg's own counts, and what it has loaded.
 *
 * @param starts how the run found each table that it has changed, by the table's UUID
 */
public record SnapshotLabel(String branch, Map<String, String> summary, LoadNote load, Map<String, RunStart> starts) {
    public SnapshotLabel(String branch, Map<String, String> summary) {
        this(branch, summary, LoadNote.NONE, Map.of());
    }

    public SnapshotLabel with(Map<String, String> more) {
        var all = new HashMap<>(summary);
        all.putAll(more);
        return new SnapshotLabel(branch, all, load, starts);
    }

    /** Whether the snapshot is a materialized view's refresh. */
    public boolean refreshes() {
        return summary.containsKey(Materialization.RECORD);
    }

    /** A refresh's counts outlast its snapshot, and so have keys of their own. */
    public SnapshotLabel counting(RowCounts rows) {
        return refreshes()
                ? with(Map.of(
                        Materialization.INSERTED,
                        Long.toString(rows.inserted()),
                        Materialization.DELETED,
                        Long.toString(rows.deleted())))
                : this;
    }

    public SnapshotLabel on(String otherBranch) {
        return new SnapshotLabel(otherBranch, summary, load, starts);
    }

    public SnapshotLabel with(LoadNote note) {
        return new SnapshotLabel(branch, summary, note, starts);
    }

    void commit(SnapshotUpdate<?> update, Table table) {
        // Iceberg would make the branch itself, but start the summary's totals from nothing.
        if (table.snapshot(branch) == null && table.currentSnapshot() != null) {
            TableOperations operations = ((HasTableOperations) table).operations();
            TableMetadata base = operations.current();
            operations.commit(
                    base,
                    TableMetadata.buildFrom(base)
                            .setBranchSnapshot(base.currentSnapshot().snapshotId(), branch)
                            .build());
        }
        update.scanManifestsWith(
                update instanceof AppendFiles
                        ? ManifestWorkers.forWriting()
                        : ManifestWorkers.of(table.snapshot(branch), table.io()));
        update.writeManifestsWith(ManifestWorkers.forWriting(), 1);
        describe(update, table);
        update.toBranch(branch);
        update.commit();
    }

    void describe(SnapshotUpdate<?> update, Table table) {
        summary.forEach(update::set);
        TableOperations operations = ((HasTableOperations) table).operations();

        if (update instanceof RewriteFiles || update instanceof RewriteManifests) {
            // The refresh's own snapshot may expire before the next one.
            Materialization.lastRefresh(operations.current(), table.snapshot(branch))
                    .forEach(update::set);
        }
        Optional.ofNullable(operations.current().uuid())
                .map(starts::get)
                .ifPresent(start -> update.set(RunStart.KEY, start.text()));
        BranchOrigin.summaryOfNext(operations.current(), branch, summary.getOrDefault(LoadRecords.RUN, ""))
                .forEach(update::set);
        LoadRecords.next(operations, branch, load).ifPresent(record -> update.set(LoadRecords.KEY, record));
    }
}
