package dev.growler.executor.input;

import static java.util.Objects.requireNonNull;

/** A value that its column cannot hold exactly. The message is the reason. */
final class Misfit extends Exception {
    private static final long serialVersionUID = 1L;

    private final boolean ambiguous;

    private Misfit(String reason, boolean ambiguous) {
        // A file may have millions, and none needs a stack trace.
        super(reason, null, false, false);
        this.ambiguous = ambiguous;
    }

    Misfit(String reason) {
        this(reason, false);
    }

    /** Nothing is wrong with such a value's row, so it fails the load instead of being rejected. */
    static Misfit ambiguous(String reason) {
        return new Misfit(reason, true);
    }

    boolean isAmbiguous() {
        return ambiguous;
    }

    String reason() {
        return requireNonNull(getMessage());
    }
}
