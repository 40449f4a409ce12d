package dev.growler.planner.show;

import dev.growler.planner.plan.Scan;
import dev.growler.planner.read.Contents;
import dev.growler.planner.read.Reads;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** What EXPLAIN says about each scan: its filter, and how much of the table is left to read. */
public final class ScanReport {
    private static final int FILTER_LENGTH = 400;

    private ScanReport() {}

    public static List<String> of(List<Reads.Planned> scans) {
        return scans.stream().flatMap(scan -> lines(scan).stream()).toList();
    }

    private static List<String> lines(Reads.Planned planned) {
        Scan scan = planned.scan();
        List<FileScanTask> all = new Contents.Stored(planned.table(), false)
                .plan(Expressions.alwaysTrue())
                .files();
        String filter = planned.filter().op() == Expression.Operation.TRUE
                ? "none"
                : FilterText.of(planned.filter(), scan.schema());
        var lines = new ArrayList<>(List.of(
                "Scan " + scan.table(),
                "  filter: " + (filter.length() > FILTER_LENGTH ? filter.substring(0, FILTER_LENGTH) + " ..." : filter),
                "  files: %d of %d".formatted(scan.files().size(), all.size()),
                "  bytes: %s of %s".formatted(size(scan.files()), size(all))));
        long deletes = scan.files().stream()
                .flatMap(task -> task.deletes().stream())
                .map(DeleteFile::location)
                .distinct()
                .count();
        if (deletes > 0) {
            lines.add("  delete files: " + deletes);
        }
        return lines;
    }

    private static String size(List<FileScanTask> files) {
        return String.format(
                Locale.ROOT,
                "%,d",
                files.stream().mapToLong(task -> task.file().fileSizeInBytes()).sum());
    }
}
