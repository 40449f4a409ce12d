package dev.growler.common;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * The pauses between the tries of a statement that keeps meeting other writers. They are measured in the length of a
 * try, as that is about how long a rival needs to get through.
 */
public final class Backoff {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int LEAST_TRIES = 5;
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(3);
    private static final Duration NAP = Duration.ofMillis(50);
    private static final int MOST_DOUBLINGS = 4;

    private final Runnable checkCancelled;
    private final long start = System.nanoTime();
    private long tryStart = start;
    private int tries;

    public Backoff(Runnable checkCancelled) {
        this.checkCancelled = checkCancelled;
    }

    /** Waits a random while, so that rivals fall out of step. False once it is time to give up. */
    public boolean pause() {
        long now = System.nanoTime();
        if (++tries >= LEAST_TRIES && now - start > PATIENCE.toNanos()) {
            return false;
        }
        long ceiling = Math.min(LONGEST_PAUSE.toNanos(), (now - tryStart) << Math.min(tries, MOST_DOUBLINGS));
        long end = now + ThreadLocalRandom.current().nextLong(ceiling + 1);
        for (long left = end - now; left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(Math.min(left, NAP.toNanos()));
            checkCancelled.run();
            if (Thread.currentThread().isInterrupted()) {
                return false;
            }
        }
        tryStart = System.nanoTime();
        return true;
    }
}
