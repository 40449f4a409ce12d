package dev.growler.server.session;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.Request;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets another thread stop what a client has asked for. A cancel that comes while the client waits for nothing is forgotten. */
public final class Cancellable {
    private @Nullable Request running;

    /** Those that compute a cursor's next rows. The client's next statement waits for them. */
    private final Set<Request> background = new HashSet<>();

    private boolean busy;
    private boolean cancelled;

    public synchronized void cancel() {
        cancelled = busy;
        if (running != null) {
            running.cancel();
        }
        if (busy) {
            background.forEach(Request::cancel);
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

    /** Does work that a cancel stops too, beside whatever the client asks for meanwhile. */
    <T> T inBackground(Request request, Supplier<T> work) {
        synchronized (this) {
            background.add(request);
        }
        try {
            return work.get();
        } finally {
            synchronized (this) {
                background.remove(request);
            }
        }
    }

    /** Makes it the request that a cancel stops. */
    synchronized Request watch(Request request) {
        check();
        running = request;
        return request;
    }
}
