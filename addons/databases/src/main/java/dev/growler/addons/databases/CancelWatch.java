package dev.growler.addons.databases;

import dev.growler.common.GrowlerException;
import dev.growler.spi.topic.SourceTimeouts;
import java.util.concurrent.locks.LockSupport;

/** Cuts a connection once its statement is cancelled. Drivers wait on their sockets, and look at nothing else. */
public final class CancelWatch implements AutoCloseable {
    private final Thread thread;

    public CancelWatch(Runnable checkCancelled, Runnable cut) {
        thread = new Thread(
                () -> {
                    try {
                        while (!Thread.currentThread().isInterrupted()) {
                            checkCancelled.run();
                            LockSupport.parkNanos(SourceTimeouts.STEP.toNanos());
                        }
                    } catch (GrowlerException e) {
                        cut.run();
                    }
                },
                "growler-cancel-watch");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
