package dev.growler.executor.worker.write;

import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.JobRunner;
import dev.growler.executor.worker.read.ScanQuery;
import dev.growler.planner.plan.CompactionTask;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.WriteLayout;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.util.DataFileSet;

/** Writes the live rows of some files anew. Many small partitions go through DuckDB in one query. */
public final class Compactor {
    private static final long BATCH_BYTES = 256L << 20;
    private static final int BATCH_FILES = 2000;
    /** A piece of a large group leaves one small file beside this many full ones. */
    private static final int FILES_A_PIECE = 4;

    private final CompactionTask task;
    private final WriteLayout layout;
    private final JobRunner jobRunner;
    private final List<FileScanTask> spare;
    private final List<DataFile> removed = new ArrayList<>();
    private final DataFileSet added = DataFileSet.create();

    public Compactor(CompactionTask task, JobRunner jobRunner) {
        this.task = task;
        this.layout = task.layout().forRewrite();
        this.jobRunner = jobRunner;
        this.spare = new ArrayList<>(task.spare());
    }

    /** The result names no delete files: which of them can go depends on the whole table. */
    public FileChanges write() {
        rewrite(task.groups());
        // Each batch may leave a small file in a partition, above all if its rows come from another layout.
        long before = Long.MAX_VALUE;
        for (List<List<FileScanTask>> rest = leftovers(); !rest.isEmpty() && count(rest) < before; rest = leftovers()) {
            before = count(rest);
            rewrite(rest);
        }
        return new FileChanges(0, added.stream().map(this::withKnownOrder).toList(), removed, List.of(), List.of());
    }

    private void rewrite(List<List<FileScanTask>> groups) {
        List<Scan> batches = batches(groups).stream().map(task.table()::with).toList();
        WriteLayout stored = task.layout();
        List<Sql> zorder = task.zorder();
        jobRunner
                .each(
                        "Rewrite files",
                        batches,
                        batches.stream().mapToLong(Scan::bytes).sum(),
                        (scan, workspace) -> rewriteBatch(scan, stored, zorder, workspace))
                .forEach(added::addAll);
        batches.forEach(this::retire);
    }

    /** Only rows that are to be sorted need their whole group in one batch. */
    private List<List<FileScanTask>> batches(List<List<FileScanTask>> groups) {
        long mostOfAGroup = layout.order().isSorted() || !task.zorder().isEmpty()
                ? Long.MAX_VALUE
                : Math.max(jobRunner.share(), FILES_A_PIECE * layout.fileBytes());
        var batches = new ArrayList<List<FileScanTask>>();
        long bytes = 0;
        for (List<FileScanTask> group : groups) {
            for (List<FileScanTask> piece :
                    JobRunner.runs(group, FileScanTask::length, mostOfAGroup, Integer.MAX_VALUE)) {
                long size = task.table().with(piece).bytes();
                if (batches.isEmpty()
                        || bytes + size > Math.min(BATCH_BYTES, jobRunner.share())
                        || batches.get(batches.size() - 1).size() + piece.size() > BATCH_FILES) {
                    batches.add(new ArrayList<>());
                    bytes = 0;
                }
                batches.get(batches.size() - 1).addAll(piece);
                bytes += size;
            }
        }
        return batches;
    }

    private static List<DataFile> rewriteBatch(Scan scan, WriteLayout layout, List<Sql> zorder, Workspace workspace) {
        if (layout.order().isSorted()) {
            workspace.sortWritesWhole();
        }
        Sql rows = new ScanQuery(scan, workspace).all();

        return new DataFileWriter(layout.forRewrite(), scan.io(), workspace)
                .write(
                        zorder.isEmpty()
                                ? Sql.of("SELECT ? FROM (?)", layout.storedColumns(), rows)
                                : ZOrder.sorted(layout.storedColumns(), rows, zorder));
    }

    private void retire(Scan scan) {
        DataFileSet inputs =
                DataFileSet.of(scan.files().stream().map(FileScanTask::file).toList());
        spare.removeIf(file -> inputs.contains(file.file()));
        for (DataFile file : inputs) {
            if (added.remove(file)) {
                scan.io().deleteFile(file.location());
            } else {
                removed.add(file);
            }
        }
    }

    /** The small files of each partition that has more than one. */
    private List<List<FileScanTask>> leftovers() {
        var small = new ArrayList<>(spare);
        small.addAll(task.table()
                .whole(added.stream()
                        .filter(file -> file.fileSizeInBytes() < task.smallBytes())
                        .toList())
                .files());
        return task.table().with(small).partitions().stream()
                .filter(partition -> partition.size() > 1)
                .toList();
    }

    /** A file may claim only a sort order that the table has on record. */
    private DataFile withKnownOrder(DataFile file) {
        return task.table()
                        .metadata()
                        .sortOrdersById()
                        .containsKey(layout.order().orderId())
                ? file
                : DataFiles.builder(layout.spec())
                        .copy(file)
                        .withSortOrder(SortOrder.unsorted())
                        .build();
    }

    private static long count(List<List<FileScanTask>> groups) {
        return groups.stream().mapToLong(List::size).sum();
    }
}
