package dev.growler.cluster.task;

import dev.growler.catalog.storage.FileJournal;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.common.ThreadLoader;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.EngineThread;
import dev.growler.executor.duck.TaskDatabase;
import dev.growler.executor.duck.Workspace;
import dev.growler.spi.cluster.Block;
import dev.growler.spi.cluster.ClusterFailure;
import dev.growler.spi.cluster.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Runs a {@link TaskFunction} for one item. A cluster makes it by its name. */
public final class TaskWorker implements Worker {
    /** What all the tasks of a stage share. */
    public record Work<T, R>(TaskFunction<T, R> step, long memoryBytes, boolean isConfidential) {}

    /** The stamps of its input's blocks must add up to {@code stamps}. */
    public record Task(int number, Object item, long stamps) {}

    /**
     * What the driver hears of a task.
     *
     * @param made the files that it has written to tables' storage
     * @param local those of them that it has left on its machine's file system
     */
    public record Report(
            Optional<Object> result,
            Optional<RuntimeException> failure,
            List<ShuffleWriter.Sent> sent,
            List<FileJournal.Entry> made,
            List<Path> local) {}

    /** The failures that may be of this machine or this moment. Any other would only repeat itself. */
    private static final Set<SqlState> PASSING = Set.of(
            SqlState.IO_ERROR,
            SqlState.CANNOT_CONNECT,
            SqlState.OUT_OF_MEMORY,
            SqlState.CANCELLED,
            SqlState.INTERNAL_ERROR);

    private static final long WATCH_MILLIS = 100;
    private static final ScheduledExecutorService WATCH = Executors.newSingleThreadScheduledExecutor(watch -> {
        var thread = new Thread(watch, "growler-task-watch");
        thread.setDaemon(true);
        return thread;
    });

    @Override
    public Stream<Block> run(Block work, Block task, Iterator<Block> input, int cores, BooleanSupplier isKilled) {
        ClassLoader engine = TaskWorker.class.getClassLoader();
        TaskDatabase taskDatabase = ThreadLoader.with(engine, TaskDatabase::new);
        try {
            // A failure to fetch must reach the cluster as it is, for that to make the blocks again.
            var shuffleReader = new ShuffleReader(taskDatabase.workspace());
            input.forEachRemaining(shuffleReader::take);
            return new EngineThread()
                    .call(() -> ThreadLoader.with(
                            engine, () -> run(work, task, taskDatabase.workspace(), shuffleReader, cores, isKilled)))
                    .onClose(taskDatabase::close);
        } catch (Throwable e) {
            taskDatabase.close();
            throw e;
        }
    }

    private static Stream<Block> run(
            Block shared,
            Block own,
            Workspace workspace,
            ShuffleReader shuffleReader,
            int cores,
            BooleanSupplier isKilled) {
        Duck duck = workspace.duck();
        var journal = new FileJournal();
        FileJournal.Mark start = journal.mark();
        Runnable check = () -> {
            if (isKilled.getAsBoolean()) {
                duck.cancel();
            }
        };
        Future<?> watch = WATCH.scheduleWithFixedDelay(check, 0, WATCH_MILLIS, TimeUnit.MILLISECONDS);
        try {
            @SuppressWarnings("unchecked") // The driver has sent the step with items of its type.
            Work<Object, Object> work = TaskCodec.read(shared, Work.class, journal::watch);
            Task task = TaskCodec.read(own, Task.class, journal::watch);
            shuffleReader.checkStamps(task.stamps());
            duck.run(Sql.of(
                    "SET threads = ?; SET memory_limit = ?", Sql.number(cores), Sql.string(work.memoryBytes() + "B")));
            var shuffleWriter = new ShuffleWriter(task.number(), workspace);
            Object result = work.step().run(task.item(), new TaskContext(workspace, shuffleReader, shuffleWriter));
            // No one would hear of its files.
            check.run();
            duck.checkCancelled();
            Block report = new TaskCodec(work.isConfidential())
                    .write(new Report(
                            Optional.of(result),
                            Optional.empty(),
                            shuffleWriter.sent(),
                            journal.created(),
                            leftHere(journal)));
            return Stream.concat(
                    Stream.of(report),
                    StreamSupport.stream(
                            Spliterators.spliteratorUnknownSize(shuffleWriter.blocks(), Spliterator.ORDERED), false));
        } catch (RuntimeException e) {
            journal.rollbackTo(start);
            SqlState state = e instanceof GrowlerException explained ? explained.state() : SqlState.INTERNAL_ERROR;
            if (PASSING.contains(state)) {
                throw new ClusterFailure(
                        "Growler's task failed with SQLSTATE %s. If it keeps failing, the driver tells why"
                                .formatted(state.code()),
                        reportOf(e, state));
            }
            return Stream.of(reportOf(e, state));
        } catch (Error e) {
            journal.rollbackTo(start);
            throw e;
        } finally {
            watch.cancel(false);
        }
    }

    private static List<Path> leftHere(FileJournal journal) {
        return journal.created().stream()
                .map(FileJournal.Entry::location)
                .filter(LocalPaths::isLocal)
                .map(LocalPaths::path)
                .filter(Files::exists)
                .toList();
    }

    private static Block reportOf(RuntimeException failure, SqlState state) {
        Function<RuntimeException, Block> report = e -> new TaskCodec(false)
                .write(new Report(Optional.empty(), Optional.of(e), List.of(), List.of(), List.of()));
        try {
            return report.apply(failure);
        } catch (GrowlerException e) {
            // A library's exception may hold what cannot be sent.
            return report.apply(new GrowlerException(state, String.valueOf(failure.getMessage())));
        }
    }
}
