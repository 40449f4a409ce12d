package dev.growler.planner.read;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.table.Ancestry;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.planner.plan.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ChangelogUtil;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DeleteFileSet;
import org.jspecify.annotations.Nullable;

/** Plans {@code table_changes}: for each snapshot, the files in which it differs from its parent. */
public final class ChangeLogPlanner {
    private final TableVersion table;
    private final List<Source.Step> steps = new ArrayList<>();

    /** The last snapshot that was listed whole. The next step starts from it. */
    private Map<Long, List<FileScanTask>> listed = Map.of();

    private ChangeLogPlanner(TableVersion table) {
        this.table = table;
    }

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
        var planner = new ChangeLogPlanner(table);
        Snapshot parent = from;
        for (List<Snapshot> run : runs(between(table, from))) {
            planner.add(parent, run);
            parent = run.get(run.size() - 1);
        }
        return new Source.ChangeLog(ChangelogUtil.changelogSchema(table.schema()), planner.steps);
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

    /** Puts appends that follow each other together, and every other snapshot by itself. */
    private static List<List<Snapshot>> runs(List<Snapshot> snapshots) {
        var runs = new ArrayList<List<Snapshot>>();
        boolean followsAppend = false;
        for (Snapshot snapshot : snapshots) {
            boolean isAppend = DataOperations.APPEND.equals(snapshot.operation());
            if (!isAppend || !followsAppend) {
                runs.add(new ArrayList<>());
            }
            runs.get(runs.size() - 1).add(snapshot);
            followsAppend = isAppend;
        }
        return runs;
    }

    private void add(@Nullable Snapshot parent, List<Snapshot> run) {
        if (run.size() > 1 && addAppends(parent, run)) {
            return;
        }
        Snapshot before = parent;
        for (Snapshot snapshot : run) {
            // A compaction changes files, but no row.
            if (!DataOperations.REPLACE.equals(snapshot.operation())) {
                steps.add(difference(before, snapshot));
            }
            before = snapshot;
        }
    }

    /**
     * Takes the files of many appends from the last one's manifests, where each file's sequence number names the snapshot
     * that added it. Gives false if the numbers do not tell, as in format version 1.
     */
    private boolean addAppends(@Nullable Snapshot parent, List<Snapshot> appends) {
        var bySequence = new HashMap<Long, List<FileScanTask>>();
        appends.forEach(append -> bySequence.put(append.sequenceNumber(), new ArrayList<>()));
        if (bySequence.size() < appends.size()) {
            return false;
        }
        Source.Step all = difference(parent, appends.get(appends.size() - 1));
        if (!all.before().files().isEmpty()) {
            return false;
        }
        for (FileScanTask task : all.after().files()) {
            List<FileScanTask> added = bySequence.get(task.file().fileSequenceNumber());
            if (added == null || !task.deletes().isEmpty()) {
                return false;
            }
            added.add(task);
        }
        for (Snapshot append : appends) {
            List<FileScanTask> added = requireNonNull(bySequence.get(append.sequenceNumber()));
            steps.add(new Source.Step(
                    append.snapshotId(), all.before(), all.after().with(added), 0));
        }
        return true;
    }

    private Source.Step difference(@Nullable Snapshot parent, Snapshot snapshot) {
        Set<ManifestFile> before = Set.copyOf(ScanPlanner.manifests(table.withSnapshot(parent)));
        Set<ManifestFile> after = Set.copyOf(ScanPlanner.manifests(table.withSnapshot(snapshot)));
        List<ManifestFile> gone =
                before.stream().filter(manifest -> !after.contains(manifest)).toList();
        List<ManifestFile> come =
                after.stream().filter(manifest -> !before.contains(manifest)).toList();
        // Other deletes may apply to the files of any manifest.
        boolean hasOtherDeletes = Stream.concat(gone.stream(), come.stream())
                .anyMatch(manifest -> manifest.content() == ManifestContent.DELETES);
        return parent != null && hasOtherDeletes
                ? step(snapshot, allFiles(parent), allFiles(snapshot))
                : step(
                        snapshot,
                        ScanPlanner.filesIn(table.withSnapshot(parent), gone),
                        ScanPlanner.filesIn(table.withSnapshot(snapshot), come));
    }

    private List<FileScanTask> allFiles(Snapshot snapshot) {
        List<FileScanTask> files = listed.get(snapshot.snapshotId());
        if (files == null) {
            TableVersion version = table.withSnapshot(snapshot);
            files = ScanPlanner.filesIn(version, ScanPlanner.manifests(version));
            listed = Map.of(snapshot.snapshotId(), files);
        }
        return files;
    }

    private Source.Step step(Snapshot snapshot, List<FileScanTask> before, List<FileScanTask> after) {
        // A table can hold one file twice.
        var unmatched = new LinkedHashMap<String, Deque<FileScanTask>>();
        after.forEach(task -> unmatched
                .computeIfAbsent(task.file().location(), location -> new ArrayDeque<>(1))
                .add(task));
        var old = new ArrayList<FileScanTask>();
        var current = new ArrayList<FileScanTask>();
        var removed = new ArrayList<FileScanTask>();
        for (FileScanTask task : before) {
            Deque<FileScanTask> candidates = unmatched.get(task.file().location());
            FileScanTask later = candidates == null ? null : candidates.poll();
            if (later == null) {
                removed.add(task);
            } else if (!DeleteFileSet.of(task.deletes()).equals(DeleteFileSet.of(later.deletes()))) {
                old.add(task);
                current.add(later);
            }
        }
        int shared = old.size();
        old.addAll(removed);
        unmatched.values().forEach(current::addAll);
        return new Source.Step(
                snapshot.snapshotId(), ScanPlanner.of(table, old, true), ScanPlanner.of(table, current, true), shared);
    }
}
