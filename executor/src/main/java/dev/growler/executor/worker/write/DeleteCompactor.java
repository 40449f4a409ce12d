package dev.growler.executor.worker.write;

import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.read.PositionDeletes;
import dev.growler.planner.plan.Layout;
import dev.growler.planner.plan.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;

/** Gathers the deleted positions of each of a scan's files in one delete file or deletion vector. */
public final class DeleteCompactor {
    private static final int BATCH_FILES = 1000;

    private DeleteCompactor() {}

    public static List<DeleteFile> write(Scan scan, Workspace workspace) {
        var writer = new DeleteFileWriter(Layout.of(scan.metadata()), scan, workspace);
        var written = new ArrayList<DeleteFile>();
        for (int first = 0; first < scan.files().size(); first += BATCH_FILES) {
            List<Integer> files = IntStream.range(
                            first, Math.min(first + BATCH_FILES, scan.files().size()))
                    .boxed()
                    .toList();
            PositionDeletes.of(scan, files, workspace)
                    .ifPresent(positions ->
                            written.addAll(writer.write(Sql.of("SELECT DISTINCT * FROM (?)", positions), files)));
        }
        return written;
    }
}
