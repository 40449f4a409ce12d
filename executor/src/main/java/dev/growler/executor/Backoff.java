package dev.growler.executor;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** The pauses between the tries of a statement that keeps meeting other writers. */
final class Backoff {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int LONGEST_PAUSE_MILLIS = 500;

    private final long start = System.nanoTime();
    private int ceilingMillis = 10;

    /** Waits a random while, so that rivals fall out of step. False once it is time to give up. */
    boolean pause() {
        if (System.nanoTime() - start > PATIENCE.toNanos()) {
            return false;
        }
        try {
            Thread.sleep(ThreadLocalRandom.current().nextInt(ceilingMillis));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
        ceilingMillis = Math.min(LONGEST_PAUSE_MILLIS, ceilingMillis * 2);
        return true;
    }
}
