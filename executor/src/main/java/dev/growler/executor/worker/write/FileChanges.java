package dev.growler.executor.worker.write;

import java.util.List;
import java.util.function.Function;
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
        return sum(List.of(this, other));
    }

    public static FileChanges sum(List<FileChanges> parts) {
        return new FileChanges(
                parts.stream().mapToLong(FileChanges::rows).sum(),
                all(parts, FileChanges::added),
                all(parts, FileChanges::removed),
                all(parts, FileChanges::addedDeletes),
                all(parts, FileChanges::removedDeletes));
    }

    private static <T> List<T> all(List<FileChanges> parts, Function<FileChanges, List<T>> files) {
        return parts.stream().map(files).flatMap(List::stream).toList();
    }

    static List<DeleteFile> ownDeletes(List<FileScanTask> files) {
        return files.stream()
                .flatMap(task -> task.deletes().stream())
                .filter(ContentFileUtil::isFileScoped)
                .toList();
    }
}
