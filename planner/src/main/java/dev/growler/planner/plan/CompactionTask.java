package dev.growler.planner.plan;

import dev.growler.common.Sql;
import java.util.List;
import org.apache.iceberg.FileScanTask;

/**
 * The data work that writes the live rows of some files anew.
 *
 * @param groups the files to rewrite. Those of a group belong together, and are sorted as one
 * @param spare small files that stay, unless their partition gets another small file
 * @param smallBytes the size below which a file is small
 * @param zorder the columns to cluster the rows by, if any
 */
public record CompactionTask(
        WriteLayout layout,
        Scan table,
        List<List<FileScanTask>> groups,
        List<FileScanTask> spare,
        long smallBytes,
        List<Sql> zorder) {
    /** Rewrites just these groups. */
    public static CompactionTask of(WriteLayout layout, Scan table, List<List<FileScanTask>> groups) {
        return new CompactionTask(layout, table, groups, List.of(), 0, List.of());
    }

    public List<FileScanTask> files() {
        return groups.stream().flatMap(List::stream).toList();
    }
}
