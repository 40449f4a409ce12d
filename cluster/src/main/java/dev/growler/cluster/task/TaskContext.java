package dev.growler.cluster.task;

import dev.growler.executor.duck.Workspace;

/** All that a task works with. Its DuckDB instance is its own, and ends with it. */
public record TaskContext(Workspace workspace, ShuffleReader shuffleReader, ShuffleWriter shuffleWriter) {}
