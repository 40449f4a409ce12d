package dev.growler.executor.worker;

import dev.growler.executor.duck.Workspace;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Does jobs that do not depend on one another: in turn in this process, or as a cluster's tasks. */
public interface JobRunner {
    /** It may run more than once, and elsewhere. So it, its items and its results are plain values. */
    interface Job<T, R> extends Serializable {
        R run(T item, Workspace workspace);
    }

    /** How many bytes of files one item should come to. */
    long share();

    /**
     * Gives the items' results, in order.
     *
     * @param bytes what all of them read
     */
    <T, R> List<R> each(String name, List<T> items, long bytes, Job<T, R> job);

    /** Where jobs of this size would run, if there is a choice. */
    Optional<String> place(long bytes);

    /** Cuts a list into runs of at most so many bytes and items. An item that is larger has a run of its own. */
    static <T> List<List<T>> runs(List<T> items, ToLongFunction<T> size, long mostBytes, int mostItems) {
        var runs = new ArrayList<List<T>>();
        long bytes = 0;
        for (T item : items) {
            long more = size.applyAsLong(item);
            if (runs.isEmpty()
                    || more > mostBytes - bytes
                    || runs.get(runs.size() - 1).size() == mostItems) {
                runs.add(new ArrayList<>());
                bytes = 0;
            }
            runs.get(runs.size() - 1).add(item);
            bytes += more;
        }
        return runs;
    }

    record Alone(Workspace workspace) implements JobRunner {
        @Override
        public long share() {
            return Long.MAX_VALUE;
        }

        @Override
        public Optional<String> place(long bytes) {
            return Optional.empty();
        }

        @Override
        public <T, R> List<R> each(String name, List<T> items, long bytes, Job<T, R> job) {
            return items.stream().map(item -> job.run(item, workspace)).toList();
        }
    }
}
