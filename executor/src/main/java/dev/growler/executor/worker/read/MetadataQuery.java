package dev.growler.executor.worker.read;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.Source;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.iceberg.PositionDeletesScanTask;
import org.apache.iceberg.ScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.CloseableIterable;

/** The rows of one of Iceberg's metadata tables. Its library computes them, and DuckDB reads them from a JSON file. */
final class MetadataQuery {
    private MetadataQuery() {}

    static Sql of(Source.MetadataRows source, Workspace workspace) {
        Schema schema = source.schema();
        Path file = workspace.newFolder().resolve("rows.json");
        try (var rows = new JsonLinesWriter(file, schema);
                CloseableIterable<? extends ScanTask> tasks =
                        source.table().newBatchScan().planFiles()) {
            for (ScanTask task : tasks) {
                workspace.duck().checkCancelled();
                if (task instanceof PositionDeletesScanTask deletes) {
                    PositionDeleteRows.write(deletes, source.table(), rows);
                    continue;
                }
                try (CloseableIterable<StructLike> taskRows = task.asDataTask().rows()) {
                    for (StructLike row : taskRows) {
                        rows.write(row);
                    }
                }
            }
        } catch (GrowlerException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new GrowlerException(
                    SqlState.IO_ERROR,
                    "Cannot read the metadata of table %s: %s".formatted(source.name(), e.getMessage()),
                    e);
        }
        return JsonLinesWriter.query(file, schema);
    }
}
