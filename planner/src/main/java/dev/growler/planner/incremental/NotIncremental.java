package dev.growler.planner.incremental;

/** Says why a refresh has to compute all of a view's rows. The message is a clause that can follow "because". */
public final class NotIncremental extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public NotIncremental(String reason) {
        super(reason);
    }
}
