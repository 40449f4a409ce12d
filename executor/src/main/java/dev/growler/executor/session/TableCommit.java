package dev.growler.executor.session;

import java.util.OptionalLong;

/** A table's new version, which a transaction has committed. It has no snapshot if it has never had rows. */
public record TableCommit(String table, OptionalLong snapshot) {}
