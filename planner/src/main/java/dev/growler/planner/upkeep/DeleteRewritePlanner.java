package dev.growler.planner.upkeep;

import dev.growler.parser.ast.Call;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DataFileSet;

/**
 * Spark's {@code rewrite_position_delete_files}. It leaves each data file with one delete file of its own, which in
 * version 3 is a deletion vector, as our own changes do.
 */
final class DeleteRewritePlanner {
    private DeleteRewritePlanner() {}

    static Plan plan(Call call, PlanContext context) {
        Arguments arguments = Arguments.of(call, context, "table", "options", "where");
        FileChoice files = FileChoice.of(arguments, context);
        var options = new RewriteOptions(arguments);
        boolean all = options.flag("rewrite-all", false);
        long minInputFiles = options.number("min-input-files", 1, 5);
        options.refuseOthers();

        boolean toVectors = files.table().metadata().formatVersion() >= 3;
        DataFileSet chosen =
                DataFileSet.of(files.chosen().stream().map(FileScanTask::file).toList());
        var rewritten = new ArrayList<FileScanTask>();
        // A delete file may span its partition, and can go only if all of that is done.
        for (List<FileScanTask> partition : files.all().partitions()) {
            List<FileScanTask> untidy = partition.stream()
                    .filter(task -> isUntidy(task, all || toVectors))
                    .toList();
            long inputs = untidy.stream()
                    .flatMap(task -> positionFiles(task).stream())
                    .map(DeleteFile::location)
                    .distinct()
                    .count();
            if ((all || toVectors || inputs >= minInputFiles)
                    && partition.stream().anyMatch(task -> chosen.contains(task.file()))) {
                rewritten.addAll(untidy);
            }
        }
        return new Plan.RewriteDeletes(files.table(), files.all(), rewritten);
    }

    private static boolean isUntidy(FileScanTask task, boolean anyFile) {
        List<DeleteFile> files = positionFiles(task);
        return files.size() > 1 || files.stream().anyMatch(file -> anyFile || !ContentFileUtil.isFileScoped(file));
    }

    private static List<DeleteFile> positionFiles(FileScanTask task) {
        return task.deletes().stream()
                .filter(file -> file.content() == FileContent.POSITION_DELETES && !ContentFileUtil.isDV(file))
                .toList();
    }
}
