package dev.growler.cluster.task;

import dev.growler.executor.worker.JobRunner;
import java.io.Serializable;

/** What each task of a stage does with its item. As for a {@link JobRunner.Job}, all of it must be plain values. */
public interface TaskFunction<T, R> extends Serializable {
    R run(T item, TaskContext taskContext);
}
