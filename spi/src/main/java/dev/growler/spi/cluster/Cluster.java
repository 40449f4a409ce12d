package dev.growler.spi.cluster;

import java.util.Iterator;
import java.util.List;

/** Schedules tasks, retries them, and shuffles their blocks. All that it carries is opaque bytes. */
public interface Cluster {
    /**
     * Tasks for {@link Worker}s.
     *
     * @param work what all the tasks need
     * @param firsts for each task, the first place whose blocks it gets of the inputs. They ascend
     */
    record Stage(String name, Block work, List<Block> tasks, List<Output> inputs, List<Long> firsts) {}

    /** The blocks that a stage has sent, which the cluster keeps, or makes again if it loses them. */
    interface Output extends AutoCloseable {
        /** Brings those of some tasks to this process. */
        List<Block> fetch(int from, int to, Runnable checkCancelled);

        @Override
        void close();
    }

    /** Hears on the caller's thread how a stage is doing, and may stop it by throwing. */
    interface Watcher {
        /** Once for each task, however often that has run. */
        void finished(int task, Block report);

        /** Several times a second. */
        void waiting();
    }

    /** Whether no one else can read what it carries. If not, it is given no credentials. */
    boolean isConfidential();

    /** Returns once every task has finished, or throws a {@link ClusterFailure} if the cluster gives up. */
    Output run(Stage stage, Watcher watcher);

    /** Takes over blocks that were made in this process. */
    Output share(Iterator<Block> blocks);
}
