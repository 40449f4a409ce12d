package dev.growler.cluster;

import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.stage.Tasks;
import dev.growler.cluster.task.TaskContext;
import dev.growler.cluster.task.TaskFunction;
import dev.growler.common.Sizes;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.JobRunner;
import java.util.List;
import java.util.Optional;

/** Gives each item to a task, unless all of them come to no more than one task's worth. */
record ClusterJobRunner(Stages stages, Workspace workspace) implements JobRunner {
    private record Call<T, R>(Job<T, R> job) implements TaskFunction<T, R> {
        @Override
        public R run(T item, TaskContext taskContext) {
            return job.run(item, taskContext.workspace());
        }
    }

    @Override
    public long share() {
        return stages.settings().taskBytes();
    }

    @Override
    public <T, R> List<R> each(String name, List<T> items, long bytes, Job<T, R> job) {
        return bytes > share()
                ? stages.run(name, new Call<>(job), Tasks.of(items))
                : new JobRunner.Alone(workspace).each(name, items, bytes, job);
    }

    @Override
    public Optional<String> place(long bytes) {
        return Optional.of(
                bytes > share()
                        ? "On the cluster: read the files (%s)".formatted(Sizes.print(bytes))
                        : ReadLocation.SMALL);
    }
}
