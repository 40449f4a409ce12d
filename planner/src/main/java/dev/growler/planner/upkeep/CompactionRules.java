package dev.growler.planner.upkeep;

import dev.growler.planner.plan.WriteLayout;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.BinPacking;

/**
 * Which files are worth rewriting, by the measures of Spark's {@code rewrite_data_files}.
 *
 * @param forced files to rewrite whatever their size and company
 * @param groupBytes how much of one partition is sorted at once
 */
record CompactionRules(
        long targetBytes,
        long minBytes,
        long maxBytes,
        long minInputFiles,
        long groupBytes,
        Predicate<FileScanTask> forced) {
    static final double MIN_SIZE_RATIO = 0.75;

    /** DuckDB ends a file only between its chunks of rows, so a file with so few cannot be split. */
    private static final int FEWEST_ROWS_TO_SPLIT = 4096;

    private static final long SORTED_AT_ONCE_BYTES = 4L << 30;

    /** OPTIMIZE leaves nothing that a second one would rewrite. The writer's files can be up to twice the target. */
    static CompactionRules thorough(TableMetadata table) {
        long target = targetBytes(table);
        return new CompactionRules(
                target,
                (long) (target * MIN_SIZE_RATIO),
                (long) (target * 2.0),
                2,
                Math.max(SORTED_AT_ONCE_BYTES, (long) (target * 4.0)),
                task -> !task.deletes().isEmpty()
                        || task.file().specId() != table.defaultSpecId()
                        || (table.sortOrder().isSorted()
                                && !Objects.equals(task.file().sortOrderId(), table.defaultSortOrderId())));
    }

    CompactionRules withMinBytes(long bytes) {
        return new CompactionRules(targetBytes, bytes, maxBytes, minInputFiles, groupBytes, forced);
    }

    static long targetBytes(TableMetadata table) {
        return WriteLayout.of(table).fileBytes();
    }

    /** Of one partition's files, those to rewrite. */
    List<List<FileScanTask>> groups(List<FileScanTask> partition) {
        List<FileScanTask> wanting = partition.stream()
                .filter(task -> isSmall(task) || isUrgent(task))
                .toList();
        boolean worthwhile = wanting.stream().anyMatch(this::isUrgent)
                || (wanting.size() > 1
                        && (wanting.size() >= minInputFiles
                                || wanting.stream()
                                                .mapToLong(FileScanTask::length)
                                                .sum()
                                        > targetBytes));
        return worthwhile ? pack(wanting) : List.of();
    }

    /** One partition's files, in the groups that are sorted at once. */
    List<List<FileScanTask>> pack(List<FileScanTask> files) {
        return new BinPacking.ListPacker<FileScanTask>(groupBytes, 1, false).pack(files, FileScanTask::length);
    }

    boolean isSmall(FileScanTask task) {
        return task.length() < minBytes;
    }

    private boolean isUrgent(FileScanTask task) {
        return forced.test(task) || (task.length() > maxBytes && task.file().recordCount() > FEWEST_ROWS_TO_SPLIT);
    }
}
