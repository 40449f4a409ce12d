package dev.growler.executor.worker.write;

import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * The files that a statement's data work adds to a table, and those that it takes out.
 *
 * @param rows how many rows it inserted, updated or deleted
 */
public record FileChanges(
        long rows,
        List<DataFile> added,
        List<DataFile> removed,
        List<DeleteFile> addedDeletes,
        List<DeleteFile> removedDeletes) {
    public static FileChanges adding(List<DataFile> files) {
        return new FileChanges(
                files.stream().mapToLong(DataFile::recordCount).sum(), files, List.of(), List.of(), List.of());
    }

    /** Whole files going, and with them the deletes that apply to nothing else. */
    public static FileChanges removing(long rows, List<FileScanTask> files) {
        return new FileChanges(
                rows, List.of(), files.stream().map(FileScanTask::file).toList(), List.of(), ownDeletes(files));
    }

    public boolean isEmpty() {
        return added.isEmpty() && removed.isEmpty() && addedDeletes.isEmpty();
    }

    public FileChanges plus(FileChanges other) {
        return new FileChanges(
                rows + other.rows,
                both(added, other.added),
                both(removed, other.removed),
                both(addedDeletes, other.addedDeletes),
                both(removedDeletes, other.removedDeletes));
    }

    private static <T> List<T> both(List<T> some, List<T> others) {
        return Stream.concat(some.stream(), others.stream()).toList();
    }

    static List<DeleteFile> ownDeletes(List<FileScanTask> files) {
        return files.stream()
                .flatMap(task -> task.deletes().stream())
                .filter(ContentFileUtil::isFileScoped)
                .toList();
    }
}
