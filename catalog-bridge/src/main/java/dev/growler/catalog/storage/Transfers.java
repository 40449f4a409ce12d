package dev.growler.catalog.storage;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Requests to an object store, or syncs of a disk, that run side by side, as each mostly waits. Closing waits for all of them. */
public final class Transfers implements AutoCloseable {
    private static final int THREADS = 32;

    private final List<CompletableFuture<Void>> started = new ArrayList<>();
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();

    public static <T> void forEach(Collection<T> items, Consumer<T> transfer) {
        try (var transfers = new Transfers()) {
            items.forEach(item -> transfers.start(() -> transfer.accept(item)));
        }
    }

    /** After a failure, those that have not begun are left out. */
    public void start(Runnable transfer) {
        started.add(CompletableFuture.runAsync(
                () -> {
                    try {
                        if (failure.get() == null) {
                            transfer.run();
                        }
                    } catch (RuntimeException e) {
                        failure.compareAndSet(null, e);
                    }
                },
                Pool.THREADS));
    }

    @Override
    public void close() {
        started.forEach(CompletableFuture::join);
        RuntimeException first = failure.get();
        if (first != null) {
            throw first;
        }
    }

    /** Waits only while they make progress. The rest go on in the background, and closing no longer waits for them. */
    void awaitWhileMoving(Duration patience) {
        for (CompletableFuture<Void> transfer : started) {
            if (!transfer.thenApply(done -> true)
                    .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                    .join()) {
                break;
            }
        }
        started.clear();
    }

    /** Its threads end when idle. */
    private static final class Pool {
        static final ThreadPoolExecutor THREADS = new ThreadPoolExecutor(
                Transfers.THREADS, Transfers.THREADS, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
                    var thread = new Thread(task, "growler-transfer");
                    thread.setContextClassLoader(Transfers.class.getClassLoader());
                    thread.setDaemon(true);
                    return thread;
                });

        static {
            THREADS.allowCoreThreadTimeOut(true);
        }
    }
}
