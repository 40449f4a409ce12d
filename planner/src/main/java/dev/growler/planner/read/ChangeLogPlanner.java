package dev.growler.planner.read;

import dev.growler.catalog.table.Ancestry;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.planner.plan.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.ChangelogUtil;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DeleteFileSet;
import org.jspecify.annotations.Nullable;

/** Plans {@code table_changes}: for each snapshot, the files in which it differs from its parent. */
public final class ChangeLogPlanner {
    private ChangeLogPlanner() {}

    /** The changes after one snapshot, or from the table's beginning, up to and with the version's own. */
    public static Source.ChangeLog plan(TableVersion table, @Nullable Snapshot from) {
        for (Types.NestedField added :
                ChangelogUtil.changelogSchema(new Schema()).columns()) {
            if (table.schema().columns().stream().anyMatch(column -> Names.match(column.name(), added.name()))) {
                throw new GrowlerException(
                        SqlState.NOT_SUPPORTED,
                        "Cannot list the changes of table %s: it has a column %s of its own"
                                .formatted(table.id(), added.name()));
            }
        }
        table.checkFilesVisible();
        List<Snapshot> snapshots = between(table, from);
        var steps = new ArrayList<Source.Step>();
        Map<String, FileScanTask> before = files(table, from);
        for (Snapshot snapshot : snapshots) {
            Map<String, FileScanTask> after = files(table, snapshot);
            // A compaction changes files, but no row.
            if (!DataOperations.REPLACE.equals(snapshot.operation())) {
                steps.add(step(table, snapshot, before, after));
            }
            before = after;
        }
        return new Source.ChangeLog(ChangelogUtil.changelogSchema(table.schema()), steps);
    }

    private static List<Snapshot> between(TableVersion table, @Nullable Snapshot from) {
        var snapshots = new ArrayList<Snapshot>();
        Long goal = from == null ? null : from.snapshotId();
        Long id = table.snapshot() == null ? null : table.snapshot().snapshotId();
        while (!Objects.equals(id, goal)) {
            Snapshot snapshot = id == null ? null : table.metadata().snapshot(id);
            if (snapshot == null) {
                String reason = id == null
                        ? "snapshot " + goal
                                + " is not an ancestor of the last one, as after CREATE OR REPLACE or a rollback"
                        : "snapshot " + id + " has expired";
                throw new GrowlerException(
                        SqlState.INVALID_ARGUMENT,
                        "Cannot list the changes of table %s: %s".formatted(table.id(), reason));
            }
            if (Ancestry.isHidden(snapshot)) {
                throw new GrowlerException(
                        SqlState.NOT_SUPPORTED,
                        "Cannot list the changes of table %s: its catalog shows no history".formatted(table.id()));
            }
            snapshots.add(snapshot);
            id = snapshot.parentId();
        }
        Collections.reverse(snapshots);
        return snapshots;
    }

    private static Source.Step step(
            TableVersion table, Snapshot snapshot, Map<String, FileScanTask> before, Map<String, FileScanTask> after) {
        var old = new ArrayList<FileScanTask>();
        var current = new ArrayList<FileScanTask>();
        before.forEach((location, task) -> {
            FileScanTask later = after.get(location);
            if (later != null && !DeleteFileSet.of(task.deletes()).equals(DeleteFileSet.of(later.deletes()))) {
                old.add(task);
                current.add(later);
            }
        });
        int shared = old.size();
        before.values().stream()
                .filter(task -> !after.containsKey(task.file().location()))
                .forEach(old::add);
        after.values().stream()
                .filter(task -> !before.containsKey(task.file().location()))
                .forEach(current::add);
        return new Source.Step(
                snapshot.snapshotId(), ScanPlanner.of(table, old, true), ScanPlanner.of(table, current, true), shared);
    }

    private static Map<String, FileScanTask> files(TableVersion table, @Nullable Snapshot snapshot) {
        var files = new LinkedHashMap<String, FileScanTask>();
        ScanPlanner.plan(table.withSnapshot(snapshot), Expressions.alwaysTrue(), true)
                .files()
                .forEach(task -> files.put(task.file().location(), task));
        return files;
    }
}
