package dev.growler.executor;

import dev.growler.executor.result.Rows;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a client asks of a session at one time: some statements, and the fetching of their rows. It can be cancelled, and has
 * one time-out, without either touching the session's other requests.
 */
public final class Request {
    /** Also the lock: a connection's threads take turns in the engine. */
    private final Session session;

    private final Watchdog watchdog;
    private volatile @Nullable Rows fetching;

    /** A time-out of 0 means none. */
    public Request(Session session, int timeoutSeconds) {
        this.session = session;
        this.watchdog = new Watchdog(this::interrupt, timeoutSeconds);
    }

    public <T> T call(Function<Session, T> work) {
        synchronized (session) {
            return watchdog.watch(() -> work.apply(session));
        }
    }

    /** Applies to a result's rows a step that may have to compute more of them. */
    public <T> T fetch(Rows rows, Function<Rows, T> step) {
        fetching = rows;
        try {
            return call(same -> same.read(rows, step));
        } finally {
            fetching = null;
        }
    }

    /** Closes a result's rows, even after a cancel or a time-out. */
    public void close(Rows rows) {
        session.read(rows, open -> {
            open.close();
            return open;
        });
    }

    /** Any thread may call it. */
    public void cancel() {
        watchdog.cancel();
    }

    public boolean hasTimedOut() {
        return watchdog.hasTimedOut();
    }

    private void interrupt() {
        Rows rows = fetching;
        if (rows != null) {
            rows.cancel();
        } else {
            session.cancel();
        }
    }
}
