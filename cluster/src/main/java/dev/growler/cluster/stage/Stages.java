package dev.growler.cluster.stage;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.FileJournal;
import dev.growler.cluster.task.InputSplit;
import dev.growler.cluster.task.ShuffleChannel;
import dev.growler.cluster.task.ShuffleReader;
import dev.growler.cluster.task.ShuffleSchema;
import dev.growler.cluster.task.ShuffleWriter;
import dev.growler.cluster.task.TaskCodec;
import dev.growler.cluster.task.TaskFunction;
import dev.growler.cluster.task.TaskWorker;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.work.ClusterSettings;
import dev.growler.executor.worker.JobRunner;
import dev.growler.spi.cluster.Block;
import dev.growler.spi.cluster.Cluster;
import dev.growler.spi.cluster.ClusterFailure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs one statement's stages. What they send stays on the cluster until the statement ends. */
public final class Stages {
    /** What the tasks have returned, and the rows that they have sent, if there were any tasks. */
    public record Outcome<R>(List<R> results, List<ShuffleOutput> rows) {}

    /** So much is in the driver's heap at once. */
    private static final long FETCH_BYTES = 64 << 20;

    private final ClusterSettings settings;
    private final Workspace workspace;
    private final Consumer<List<FileJournal.Entry>> adopt;
    private int channels;

    /** The consumer hears of the files that tasks have written, which must go unless the statement commits. */
    public Stages(ClusterSettings settings, Workspace workspace, Consumer<List<FileJournal.Entry>> adopt) {
        this.settings = settings;
        this.workspace = workspace;
        this.adopt = adopt;
    }

    public ClusterSettings settings() {
        return settings;
    }

    public ShuffleChannel newChannel(ShuffleSchema shuffleSchema) {
        return new ShuffleChannel(channels++, shuffleSchema);
    }

    /** For a step that sends no rows. */
    public <T, R> List<R> run(String name, TaskFunction<T, R> step, Tasks<T> tasks) {
        return run(name, step, tasks, newChannel(new ShuffleSchema(List.of()))).results();
    }

    public <T, R> Outcome<R> run(String name, TaskFunction<T, R> step, Tasks<T> tasks, ShuffleChannel to) {
        if (tasks.items().isEmpty()) {
            return new Outcome<>(List.of(), List.of());
        }
        var reports = new TreeMap<Integer, TaskWorker.Report>();
        Cluster.Output output = kept(() -> settings.cluster().run(stage(name, step, tasks), new Cluster.Watcher() {
            @Override
            public void finished(int task, Block block) {
                TaskWorker.Report report = read(block);
                adopt.accept(report.made());
                report.failure().ifPresent(failure -> {
                    throw failure;
                });
                report.local().forEach(Stages::checkShared);
                reports.put(task, report);
            }

            @Override
            public void waiting() {
                workspace.duck().checkCancelled();
            }
        }));
        @SuppressWarnings("unchecked") // They are what the step has returned.
        List<R> results = reports.values().stream()
                .map(report -> (R) report.result().orElseThrow())
                .toList();
        return new Outcome<>(
                results,
                List.of(new ShuffleOutput(
                        to,
                        output,
                        reports.values().stream().map(TaskWorker.Report::sent).toList())));
    }

    /** Sends rows of the driver's, as {@link ShuffleWriter#send} does. */
    public ShuffleOutput upload(ShuffleSchema shuffleSchema, Sql rows, Optional<Sql> bucket) {
        ShuffleChannel channel = newChannel(shuffleSchema);
        var shuffleWriter = new ShuffleWriter(0, workspace);
        shuffleWriter.send(channel, rows, bucket, true);
        return new ShuffleOutput(
                channel, kept(() -> settings.cluster().share(shuffleWriter.blocks())), List.of(shuffleWriter.sent()));
    }

    /** A small table of the driver's, for every task to have. */
    public InputSplit copy(ShuffleSchema shuffleSchema, Sql rows) {
        ShuffleChannel channel = newChannel(shuffleSchema);
        var shuffleWriter = new ShuffleWriter(0, workspace);
        shuffleWriter.send(channel, rows, Optional.empty(), true);
        var blocks = new ArrayList<Block>();
        shuffleWriter.blocks().forEachRemaining(blocks::add);
        return new InputSplit.OfCopy(channel, blocks);
    }

    /** Brings rows to the driver's disk, and gives a query for them in their order. */
    public Sql fetch(ShuffleSchema shuffleSchema, List<ShuffleOutput> rows) {
        var shuffleReader = new ShuffleReader(workspace);
        for (ShuffleOutput held : rows) {
            int from = 0;
            for (List<List<ShuffleWriter.Sent>> run : JobRunner.runs(
                    held.sent(),
                    sent -> sent.stream().mapToLong(ShuffleWriter.Sent::bytes).sum(),
                    FETCH_BYTES,
                    Integer.MAX_VALUE)) {
                int first = from;
                from += run.size();
                explaining(() -> held.output().fetch(first, first + run.size(), workspace.duck()::checkCancelled))
                        .forEach(shuffleReader::take);
            }
        }
        shuffleReader.checkStamps(rows.stream()
                .flatMap(held -> held.sent().stream())
                .flatMap(List::stream)
                .mapToLong(ShuffleWriter.Sent::stamp)
                .sum());
        return shuffleReader.rows(shuffleSchema, ShuffleOutput.channels(rows));
    }

    private <T> Cluster.Stage stage(String name, TaskFunction<T, ?> step, Tasks<T> tasks) {
        boolean isConfidential = settings.cluster().isConfidential();
        var wire = new TaskCodec(isConfidential);
        return new Cluster.Stage(
                name,
                wire.write(new TaskWorker.Work<>(step, settings.memoryBytes(), isConfidential)),
                IntStream.range(0, tasks.items().size())
                        .mapToObj(i -> wire.write(new TaskWorker.Task(
                                i,
                                requireNonNull(tasks.items().get(i)),
                                tasks.cuts().isEmpty() ? 0 : tasks.cuts().get(i).stamps())))
                        .toList(),
                tasks.inputs().stream().map(ShuffleOutput::output).toList(),
                tasks.cuts().stream().map(BucketAssignment::first).toList());
    }

    private Cluster.Output kept(Supplier<Cluster.Output> call) {
        Cluster.Output output = explaining(call);
        workspace.atEnd(output::close);
        return output;
    }

    private static <T> T explaining(Supplier<T> call) {
        try {
            return call.get();
        } catch (ClusterFailure e) {
            throw e.report()
                    .flatMap(block -> read(block).failure())
                    .orElseGet(() -> new GrowlerException(
                            SqlState.CLUSTER_FAILED,
                            "The cluster gave up, so nothing was changed: " + e.getMessage(),
                            e));
        }
    }

    /** A task on another machine would otherwise write to that one's disk, and the table name files that no one else has. */
    private static void checkShared(Path file) {
        if (!Files.exists(file)) {
            throw new GrowlerException(
                    SqlState.CLUSTER_FAILED,
                    "A task has written %s, which the driver cannot see. Keep the table in an object store, or in a folder that all machines share"
                            .formatted(file));
        }
    }

    private static TaskWorker.Report read(Block report) {
        return TaskCodec.read(report, TaskWorker.Report.class, io -> io);
    }
}
