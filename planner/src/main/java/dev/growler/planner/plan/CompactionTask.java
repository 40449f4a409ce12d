package dev.growler.planner.plan;

import java.util.List;
import org.apache.iceberg.FileScanTask;

/**
 * The data work that writes the live rows of some files anew.
 *
 * @param groups the files to rewrite. Those of a group belong together, and are sorted as one
 * @param spare small files that stay, unless their partition gets another small file
 * @param smallBytes the size below which a file is small
 */
public record CompactionTask(
        WriteLayout layout, Scan table, List<List<FileScanTask>> groups, List<FileScanTask> spare, long smallBytes) {
    public List<FileScanTask> files() {
        return groups.stream().flatMap(List::stream).toList();
    }
}
