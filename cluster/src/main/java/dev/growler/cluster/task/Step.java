package dev.growler.cluster.task;

import dev.growler.executor.worker.Crew;
import java.io.Serializable;

/** What each task of a stage does with its item. As for a {@link Crew.Job}, all of it must be plain values. */
public interface Step<T, R> extends Serializable {
    R run(T item, Bench bench);
}
