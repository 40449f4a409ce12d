package dev.growler.executor.worker.write;

import dev.growler.catalog.types.DuckValues;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.read.ScanQuery;
import dev.growler.planner.plan.ChangeTask;
import dev.growler.planner.plan.Changes;
import dev.growler.planner.plan.RowAddress;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.util.StructLikeSet;

/** Removes what a table holds of the partitions that some new files lie in. */
public final class PartitionRemover {
    private final ChangeTask task;
    private final Workspace workspace;

    public PartitionRemover(ChangeTask task, Workspace workspace) {
        this.task = task;
        this.workspace = workspace;
    }

    /** Files of the present layout go whole. In those of other layouts, the rows have to be looked at. */
    public FileChanges remove(List<DataFile> written) {
        PartitionSpec spec = task.layout().spec();
        StructLikeSet partitions = StructLikeSet.create(spec.partitionType());
        written.forEach(file -> partitions.add(file.partition()));
        List<FileScanTask> files = task.target().files();
        List<FileScanTask> whole = files.stream()
                .filter(file -> file.spec().specId() == spec.specId()
                        && partitions.contains(file.file().partition()))
                .toList();
        FileChanges dropped = FileChanges.removing(0, whole);
        List<Integer> older = IntStream.range(0, files.size())
                .filter(i -> files.get(i).spec().specId() != spec.specId())
                .boxed()
                .toList();
        if (older.isEmpty() || partitions.isEmpty()) {
            return dropped;
        }
        workspace.requireHashFunctions();
        workspace.stage(
                Changes.TABLE,
                Sql.of(
                        "SELECT ?, false AS ? FROM (?) WHERE ? IN (FROM (VALUES ?))",
                        Sql.list(RowAddress.columns()),
                        Changes.ADDS,
                        new ScanQuery(task.target(), workspace).of(older),
                        key(
                                spec,
                                field -> PartitionKeys.transformed(
                                        task.layout().schema(),
                                        spec.fields().get(field).transform(),
                                        spec.fields().get(field).sourceId())),
                        Sql.list(
                                partitions,
                                partition -> Sql.of(
                                        "(?)",
                                        key(
                                                spec,
                                                field -> DuckValues.literal(
                                                        spec.partitionType()
                                                                .fields()
                                                                .get(field)
                                                                .type(),
                                                        partition.get(field, Object.class)))))));
        return dropped.plus(new ChangeWriter(task, workspace).write());
    }

    /** A partition as one text, in which NULL equals NULL. */
    private static Sql key(PartitionSpec spec, IntFunction<Sql> value) {
        return Sql.of(
                "concat_ws('/', ?)",
                Sql.list(IntStream.range(0, spec.fields().size())
                        .mapToObj(field -> Sql.of(
                                "coalesce(?, 'null')",
                                DuckValues.encode(
                                        spec.partitionType().fields().get(field).type(), value.apply(field))))
                        .toList()));
    }
}
