package dev.growler.catalog.embedded;

import dev.growler.common.Cancellation;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.sqlite.BusyHandler;

/**
 * Waits for another process's lock on the database. SQLite's own time-out cannot be cancelled, and its pauses grow, so
 * that whoever has waited longest is the least likely to get in.
 */
final class LockWait extends BusyHandler {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Duration PAUSE = Duration.ofMillis(2);

    private final Cancellation cancellation;
    private long start;

    LockWait(Cancellation cancellation) {
        this.cancellation = cancellation;
    }

    /** Zero gives up. */
    @Override
    protected int callback(int earlierCalls) {
        if (earlierCalls == 0) {
            start = System.nanoTime();
        }
        LockSupport.parkNanos(PAUSE.toNanos());
        return cancellation.isRaised() || System.nanoTime() - start > PATIENCE.toNanos() ? 0 : 1;
    }
}
