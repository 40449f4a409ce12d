package dev.growler.cluster;

import dev.growler.catalog.change.RowCounts;
import dev.growler.cluster.route.Shipment;
import dev.growler.cluster.stage.Cut;
import dev.growler.cluster.stage.Cutter;
import dev.growler.cluster.stage.Held;
import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.stage.Tasks;
import dev.growler.cluster.task.Bench;
import dev.growler.cluster.task.Cargo;
import dev.growler.cluster.task.Channel;
import dev.growler.cluster.task.Outbox;
import dev.growler.cluster.task.Step;
import dev.growler.cluster.task.Surroundings;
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
import dev.growler.planner.plan.Layout;
import dev.growler.planner.plan.RowAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.io.FileIO;

/** Has tasks write a table's files, from rows that are first brought together by file, or by partition. */
final class SpreadWrites {
    static final String OF_ROWS = "On the cluster: bring each partition's rows together, and write them";
    static final String OF_CHANGES = "On the cluster: bring each file's changes together, and apply them";

    private record WriteRows(Surroundings surroundings, Layout layout, FileIO io, Cargo cargo, List<Channel> from)
            implements Step<Cut, List<DataFile>> {
        @Override
        public List<DataFile> run(Cut cut, Bench bench) {
            surroundings.enter(bench.workspace());
            return new DataFileWriter(layout, io, bench.workspace())
                    .write(bench.inbox().rows(cargo, from));
        }
    }

    /** @param first the index that the first of the task's files has in the whole target */
    private record SomeFiles(ChangeTask task, int first) {}

    /** It writes delete files itself, and sends on the rows that go into data files. */
    private record ApplyChanges(
            Surroundings surroundings, Cargo cargo, List<Channel> from, Channel to, Optional<Sql> bucket)
            implements Step<SomeFiles, DataWork.Changed> {
        @Override
        public DataWork.Changed run(SomeFiles files, Bench bench) {
            Workspace workspace = bench.workspace();
            surroundings.enter(workspace);
            workspace.stage(
                    Changes.TABLE,
                    Sql.of(
                            "SELECT * REPLACE (? - ? AS ?) FROM (?)",
                            RowAddress.FILE,
                            Sql.number(files.first()),
                            RowAddress.FILE,
                            bench.inbox().rows(cargo, from)));
            var writer = new ChangeWriter(files.task(), workspace, rows -> {
                bench.outbox().send(to, rows, bucket, true);
                return List.of();
            });
            return new DataWork.Changed(writer.write(), LocalWork.countChanges(workspace.duck()));
        }
    }

    private final Stages stages;
    private final Surroundings surroundings;

    SpreadWrites(Stages stages, Surroundings surroundings) {
        this.stages = stages;
        this.surroundings = surroundings;
    }

    List<DataFile> append(Shipment rows, Layout layout, FileIO io) {
        Optional<Sql> bucket = byPartition(layout, rows.tasks());
        var cargo = new Cargo(Cargo.of(layout.schema()).columns(), layout.keepsOrder() && bucket.isPresent());
        return write(rows.send(cargo, bucket), cargo, layout, io);
    }

    DataWork.Changed change(Shipment changes, Cargo cargo, ChangeTask task) {
        List<FileScanTask> files = task.target().files();
        int buckets = Cutter.buckets(changes.tasks());
        int width = Math.max(1, (files.size() + buckets - 1) / buckets);
        BiFunction<Integer, Integer, List<FileScanTask>> filesOf = (first, last) ->
                files.subList(Math.min(files.size(), first * width), Math.min(files.size(), (last + 1) * width));
        // Inserted rows have no file, and get a last bucket, which need not stay together.
        List<Held> sent = changes.send(
                cargo,
                Optional.of(Sql.of("coalesce(? // ?, ?)", RowAddress.FILE, Sql.number(width), Sql.number(buckets))));
        List<Cut> cuts = Cutter.cut(
                sent,
                stages.settings().taskBytes(),
                bucket -> bucket == buckets ? 0 : Long.MAX_VALUE,
                bucket -> task.mode() == RowLevelOperationMode.COPY_ON_WRITE
                        ? task.target().with(filesOf.apply(bucket, bucket)).bytes()
                        : 0);
        Layout layout = task.layout().forRewrite();
        Channel to = stages.newChannel(Cargo.of(layout.schema()));
        Stages.Outcome<DataWork.Changed> applied = stages.run(
                "Apply changes",
                new ApplyChanges(surroundings, cargo, Held.channels(sent), to, byPartition(layout, cuts.size())),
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
                0, write(applied.rows(), to.cargo(), layout, task.target().io()), List.of(), List.of(), List.of()));
        return new DataWork.Changed(
                FileChanges.sum(parts),
                applied.results().stream().map(DataWork.Changed::rows).reduce(RowCounts.NONE, RowCounts::plus));
    }

    /** A partition is split only once it is enough for a whole file. */
    private List<DataFile> write(List<Held> rows, Cargo cargo, Layout layout, FileIO io) {
        List<Cut> cuts = Cutter.cut(rows, stages.settings().taskBytes(), bucket -> layout.fileBytes(), bucket -> 0);
        return stages
                .run(
                        "Write files",
                        new WriteRows(surroundings, layout, io, cargo, Held.channels(rows)),
                        Tasks.over(rows, cuts, cut -> cut))
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private static Optional<Sql> byPartition(Layout layout, int senders) {
        List<Sql> values = new PartitionKeys(layout).values();
        return values.isEmpty() ? Optional.empty() : Optional.of(Outbox.bucketOf(values, Cutter.buckets(senders)));
    }
}
