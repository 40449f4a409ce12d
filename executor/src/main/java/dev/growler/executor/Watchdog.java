package dev.growler.executor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stops one execution of a statement when it is cancelled or out of time. An execution is several calls to the engine,
 * one to start and more to fetch. Only the time inside them counts, and the engine is interrupted only during them, so
 * that no other statement of the connection is hit.
 */
final class Watchdog {
    /** An interrupt that arrives between two of the engine's steps may be missed, so it is repeated. */
    private static final long REPEAT_NANOS = MILLISECONDS.toNanos(50);

    private static final ScheduledExecutorService TIMER = newTimer();

    private final Runnable interrupt;
    private final int timeoutSeconds;

    private long spentNanos;
    private boolean running;
    private boolean cancelled;
    private boolean timedOut;
    private @Nullable Future<?> alarm;

    /** A time-out of 0 means none. */
    Watchdog(Runnable interrupt, int timeoutSeconds) {
        this.interrupt = interrupt;
        this.timeoutSeconds = timeoutSeconds;
    }

    <T> T watch(Supplier<T> call) {
        long start = System.nanoTime();
        try {
            begin();
            return call.get();
        } catch (RuntimeException e) {
            throw explain(e);
        } finally {
            end(System.nanoTime() - start);
        }
    }

    synchronized void cancel() {
        cancelled = true;
        if (running) {
            setAlarm(REPEAT_NANOS);
            interrupt.run();
        }
    }

    private synchronized void begin() {
        if (cancelled || timedOut) {
            throw new GrowlerException(SqlState.CANCELLED, "The statement was cancelled");
        }
        running = true;
        if (timeoutSeconds > 0) {
            setAlarm(SECONDS.toNanos(timeoutSeconds) - spentNanos);
        }
    }

    private synchronized void end(long nanos) {
        running = false;
        spentNanos += nanos;
        clearAlarm();
    }

    private synchronized void ring() {
        timedOut |= !cancelled;
        if (running) {
            interrupt.run();
        }
    }

    private void setAlarm(long delayNanos) {
        clearAlarm();
        alarm = TIMER.scheduleWithFixedDelay(this::ring, delayNanos, REPEAT_NANOS, NANOSECONDS);
    }

    private void clearAlarm() {
        if (alarm != null) {
            alarm.cancel(false);
            alarm = null;
        }
    }

    synchronized boolean hasTimedOut() {
        return timedOut;
    }

    private synchronized RuntimeException explain(RuntimeException failure) {
        return timedOut && failure instanceof GrowlerException known && known.state() == SqlState.CANCELLED
                ? new GrowlerException(
                        known.state(),
                        "The statement was stopped by its time-out of %d s".formatted(timeoutSeconds),
                        known)
                : failure;
    }

    /** Its thread ends when idle, so that it does not pin the driver's class loader. */
    private static ScheduledExecutorService newTimer() {
        var timer = new ScheduledThreadPoolExecutor(1, task -> {
            var thread = new Thread(task, "growler-watchdog");
            thread.setDaemon(true);
            return thread;
        });
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(1, SECONDS);
        timer.allowCoreThreadTimeOut(true);
        return timer;
    }
}
