package dev.growler.common;

import java.io.Serializable;

/** The wish to stop a connection's running statement. Any thread may raise it, and long work looks at it often. */
public final class Cancellation implements Serializable {
    private static final long serialVersionUID = 1L;

    private volatile boolean raised;

    public void raise() {
        raised = true;
    }

    public void clear() {
        raised = false;
    }

    public boolean isRaised() {
        return raised;
    }

    public void check() {
        if (raised) {
            throw new GrowlerException(SqlState.CANCELLED, "The statement was cancelled");
        }
    }
}
