package dev.growler.executor.worker.write;

import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.read.ScanQuery;
import dev.growler.planner.plan.CompactionTask;
import dev.growler.planner.plan.Layout;
import dev.growler.planner.plan.Scan;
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

    private final CompactionTask task;
    private final Layout layout;
    private final Workspace workspace;
    private final List<FileScanTask> spare;
    private final List<DataFile> removed = new ArrayList<>();
    private final DataFileSet added = DataFileSet.create();

    public Compactor(CompactionTask task, Workspace workspace) {
        this.task = task;
        this.layout = task.layout().forRewrite();
        this.workspace = workspace;
        this.spare = new ArrayList<>(task.spare());
    }

    /** The result names no delete files: which of them can go depends on the whole table. */
    public FileChanges write() {
        if (layout.order().isSorted()) {
            workspace.sortWritesWhole();
        }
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
        var batch = new ArrayList<FileScanTask>();
        long bytes = 0;
        for (List<FileScanTask> group : groups) {
            long size = group.stream().mapToLong(FileScanTask::length).sum();
            if (!batch.isEmpty() && (bytes + size > BATCH_BYTES || batch.size() + group.size() > BATCH_FILES)) {
                rewriteBatch(List.copyOf(batch));
                batch.clear();
                bytes = 0;
            }
            batch.addAll(group);
            bytes += size;
        }
        if (!batch.isEmpty()) {
            rewriteBatch(batch);
        }
    }

    private void rewriteBatch(List<FileScanTask> files) {
        Scan scan = task.table().with(files);
        Sql rows = new ScanQuery(scan, workspace).all();
        new VariantNulls(scan, workspace).refuseIn(rows);
        added.addAll(new DataFileWriter(layout, scan.io(), workspace)
                .write(Sql.of("SELECT ? FROM (?)", task.layout().storedColumns(), rows)));
        DataFileSet inputs =
                DataFileSet.of(files.stream().map(FileScanTask::file).toList());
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
