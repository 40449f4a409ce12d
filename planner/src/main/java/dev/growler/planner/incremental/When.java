package dev.growler.planner.incremental;

/** The two states of the sources between which a refresh goes. */
public enum When {
    BEFORE,
    AFTER
}
