package dev.growler.server.session;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.Request;
import org.jspecify.annotations.Nullable;

/** Lets another thread stop what a client has asked for. A cancel that comes while the client waits for nothing is forgotten. */
public final class Cancellable {
    private @Nullable Request running;
    private boolean busy;
    private boolean cancelled;

    public synchronized void cancel() {
        cancelled = busy;
        if (running != null) {
            running.cancel();
        }
    }

    public synchronized boolean isBusy() {
        return busy;
    }

    synchronized void begin() {
        busy = true;
    }

    synchronized void end() {
        busy = false;
        cancelled = false;
        running = null;
    }

    synchronized void check() {
        if (cancelled) {
            throw new GrowlerException(SqlState.CANCELLED, "The statement was cancelled");
        }
    }

    /** Makes it the request that a cancel stops. */
    synchronized Request watch(Request request) {
        check();
        running = request;
        return request;
    }
}
