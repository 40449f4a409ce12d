package dev.growler.executor.worker.write;

import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.JobRunner;
import dev.growler.executor.worker.read.PositionDeletes;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.WriteLayout;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;

/** Gathers the deleted positions of each of a scan's files in one delete file or deletion vector. */
public final class DeleteCompactor {
    private static final int BATCH_FILES = 1000;

    private DeleteCompactor() {}

    public static List<DeleteFile> write(Scan scan, JobRunner jobRunner) {
        List<Scan> batches = JobRunner.runs(scan.files(), FileScanTask::length, jobRunner.share(), BATCH_FILES).stream()
                .map(scan::with)
                .toList();
        return jobRunner.each("Rewrite deletes", batches, scan.bytes(), DeleteCompactor::rewrite).stream()
                .flatMap(List::stream)
                .toList();
    }

    private static List<DeleteFile> rewrite(Scan scan, Workspace workspace) {
        List<Integer> files = IntStream.range(0, scan.files().size()).boxed().toList();
        try (var writer = new DeleteFileWriter(WriteLayout.of(scan.metadata()), scan, workspace)) {
            return PositionDeletes.of(scan, files, workspace)
                    .map(positions -> writer.write(positions, files))
                    .orElse(List.of());
        }
    }
}
