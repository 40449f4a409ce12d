package dev.growler.planner.split;

import static java.util.Objects.requireNonNull;

/** A query cannot be divided among tasks, so it runs on the driver. The message is the reason, as in "it sorts rows". */
public final class IndivisibleQuery extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public IndivisibleQuery(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
