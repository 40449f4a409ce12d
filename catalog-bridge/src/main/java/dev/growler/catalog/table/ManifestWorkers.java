package dev.growler.catalog.table;

import dev.growler.catalog.storage.LocalPaths;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ThreadPools;
import org.jspecify.annotations.Nullable;

/**
 * The threads on which Iceberg reads and writes manifests. It waits for its pool by sleeping 10 ms at a time, several
 * times in a commit, so a few manifests are done sooner on the caller's own thread.
 */
public final class ManifestWorkers {
    private static final int FEW_MANIFESTS = 16;
    private static final long FEW_BYTES = 1 << 20;
    private static final ExecutorService SAME_THREAD = new SameThread();

    private ManifestWorkers() {}

    /** For work on the manifests of a snapshot, if there is one. */
    public static ExecutorService of(@Nullable Snapshot snapshot, FileIO io) {
        return of(snapshot == null ? List.of() : snapshot.allManifests(io));
    }

    public static ExecutorService of(List<ManifestFile> manifests) {
        boolean few = (manifests.size() <= FEW_MANIFESTS
                        || LocalPaths.isLocal(manifests.get(0).path()))
                && manifests.stream().mapToLong(ManifestFile::length).sum() <= FEW_BYTES;
        return few ? SAME_THREAD : ThreadPools.getWorkerPool();
    }

    /** For writing the manifests of one statement's files. */
    public static ExecutorService forWriting() {
        return SAME_THREAD;
    }

    private static final class SameThread extends AbstractExecutorService {
        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return false;
        }
    }
}
