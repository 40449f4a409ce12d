package dev.growler.cluster;

import dev.growler.catalog.change.RowCounts;
import dev.growler.cluster.route.DividedQuery;
import dev.growler.cluster.stage.BucketAssigner;
import dev.growler.cluster.stage.BucketAssignment;
import dev.growler.cluster.stage.ShuffleOutput;
import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.stage.Tasks;
import dev.growler.cluster.task.ConnectionState;
import dev.growler.cluster.task.ShuffleChannel;
import dev.growler.cluster.task.ShuffleSchema;
import dev.growler.cluster.task.ShuffleWriter;
import dev.growler.cluster.task.TaskContext;
import dev.growler.cluster.task.TaskFunction;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.work.DataWork;
import dev.growler.executor.work.LocalWork;
import dev.growler.executor.worker.write.ChangeWriter;
import dev.growler.executor.worker.write.DataFileWriter;
import dev.growler.executor.worker.write.FileChanges;
import dev.growler.executor.worker.write.PartitionKeys;
import dev.growler.planner.plan.ChangeTask;
import dev.growler.planner.plan.Changes;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.WriteLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.io.FileIO;

/** Has tasks write a table's files, from rows that are first brought together by file, or by partition. */
final class DistributedWrites {
    static final String OF_ROWS = "On the cluster: bring each partition's rows together, and write them";
    static final String OF_CHANGES = "On the cluster: bring each file's changes together, and apply them";

    private record WriteRows(
            ConnectionState connectionState,
            WriteLayout layout,
            FileIO io,
            ShuffleSchema shuffleSchema,
            List<ShuffleChannel> from)
            implements TaskFunction<BucketAssignment, List<DataFile>> {
        @Override
        public List<DataFile> run(BucketAssignment cut, TaskContext taskContext) {
            connectionState.enter(taskContext.workspace());
            return new DataFileWriter(layout, io, taskContext.workspace())
                    .write(taskContext.shuffleReader().rows(shuffleSchema, from));
        }
    }

    /** @param first the index that the first of the task's files has in the whole target */
    private record SomeFiles(ChangeTask task, int first) {}

    /** It writes delete files itself, and sends on the rows that go into data files. */
    private record ApplyChanges(
            ConnectionState connectionState,
            ShuffleSchema shuffleSchema,
            List<ShuffleChannel> from,
            ShuffleChannel to,
            Optional<Sql> bucket)
            implements TaskFunction<SomeFiles, DataWork.Changed> {
        @Override
        public DataWork.Changed run(SomeFiles files, TaskContext taskContext) {
            Workspace workspace = taskContext.workspace();
            connectionState.enter(workspace);
            workspace.stage(
                    Changes.TABLE,
                    Sql.of(
                            "SELECT * REPLACE (? - ? AS ?) FROM (?)",
                            RowAddress.FILE,
                            Sql.number(files.first()),
                            RowAddress.FILE,
                            taskContext.shuffleReader().rows(shuffleSchema, from)));
            var writer = new ChangeWriter(files.task(), workspace, rows -> {
                taskContext.shuffleWriter().send(to, rows, bucket, true);
                return List.of();
            });
            return new DataWork.Changed(writer.write(), LocalWork.countChanges(workspace.duck()));
        }
    }

    private final Stages stages;
    private final ConnectionState connectionState;

    DistributedWrites(Stages stages, ConnectionState connectionState) {
        this.stages = stages;
        this.connectionState = connectionState;
    }

    List<DataFile> append(DividedQuery rows, WriteLayout layout, FileIO io) {
        Optional<Sql> bucket = byPartition(layout, rows.tasks());
        var shuffleSchema = new ShuffleSchema(
                ShuffleSchema.of(layout.schema()).columns(), layout.keepsOrder() && bucket.isPresent());
        return write(rows.send(shuffleSchema, bucket), shuffleSchema, layout, io);
    }

    DataWork.Changed change(DividedQuery changes, ShuffleSchema shuffleSchema, ChangeTask task) {
        List<FileScanTask> files = task.target().files();
        int buckets = BucketAssigner.buckets(changes.tasks());
        int width = Math.max(1, (files.size() + buckets - 1) / buckets);
        BiFunction<Integer, Integer, List<FileScanTask>> filesOf = (first, last) ->
                files.subList(Math.min(files.size(), first * width), Math.min(files.size(), (last + 1) * width));
        // Inserted rows have no file, and get a last bucket, which need not stay together.
        List<ShuffleOutput> sent = changes.send(
                shuffleSchema,
                Optional.of(Sql.of("coalesce(? // ?, ?)", RowAddress.FILE, Sql.number(width), Sql.number(buckets))));
        List<BucketAssignment> cuts = BucketAssigner.cut(
                sent,
                stages.settings().taskBytes(),
                bucket -> bucket == buckets ? 0 : Long.MAX_VALUE,
                bucket -> task.mode() == RowLevelOperationMode.COPY_ON_WRITE
                        ? task.target().with(filesOf.apply(bucket, bucket)).bytes()
                        : 0);
        WriteLayout layout = task.layout().forRewrite();
        ShuffleChannel to = stages.newChannel(ShuffleSchema.of(layout.schema()));
        Stages.Outcome<DataWork.Changed> applied = stages.run(
                "Apply changes",
                new ApplyChanges(
                        connectionState,
                        shuffleSchema,
                        ShuffleOutput.channels(sent),
                        to,
                        byPartition(layout, cuts.size())),
                Tasks.over(
                        sent,
                        cuts,
                        cut -> new SomeFiles(
                                task.over(filesOf.apply(cut.firstBucket(), cut.lastBucket())),
                                cut.firstBucket() * width)),
                to);
        var parts = new ArrayList<>(
                applied.results().stream().map(DataWork.Changed::files).toList());
        parts.add(new FileChanges(
                0,
                write(applied.rows(), to.shuffleSchema(), layout, task.target().io()),
                List.of(),
                List.of(),
                List.of()));
        return new DataWork.Changed(
                FileChanges.sum(parts),
                applied.results().stream().map(DataWork.Changed::rows).reduce(RowCounts.NONE, RowCounts::plus));
    }

    /** A partition is split only once it is enough for a whole file. */
    private List<DataFile> write(List<ShuffleOutput> rows, ShuffleSchema shuffleSchema, WriteLayout layout, FileIO io) {
        List<BucketAssignment> cuts =
                BucketAssigner.cut(rows, stages.settings().taskBytes(), bucket -> layout.fileBytes(), bucket -> 0);
        return stages
                .run(
                        "Write files",
                        new WriteRows(connectionState, layout, io, shuffleSchema, ShuffleOutput.channels(rows)),
                        Tasks.over(rows, cuts, cut -> cut))
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private static Optional<Sql> byPartition(WriteLayout layout, int senders) {
        List<Sql> values = new PartitionKeys(layout).values();
        return values.isEmpty()
                ? Optional.empty()
                : Optional.of(ShuffleWriter.bucketOf(values, BucketAssigner.buckets(senders)));
    }
}
