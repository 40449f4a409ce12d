package dev.growler.executor.duck;

import dev.growler.catalog.cache.Caches;
import dev.growler.catalog.cache.FileCache;
import dev.growler.common.Cancellation;

/** A DuckDB instance that serves one task apart from any connection, such as one on a cluster. Nothing that it defines or fetches is kept. */
public final class TaskDatabase implements AutoCloseable {
    /** A cluster's worker has no engine, so its tasks share these. */
    private static final Caches CACHES = new Caches();

    private final Duck duck = new Duck(new Cancellation(), CACHES);
    private final Workspace workspace;

    public TaskDatabase() {
        Macros.define(duck);
        this.workspace = new Workspace(
                duck,
                new HashFunctions(),
                new FileCache(duck.scratch().resolve("cache"), 0),
                new WorkspaceObjects(duck),
                () -> {});
    }

    public Workspace workspace() {
        return workspace;
    }

    @Override
    public void close() {
        duck.close();
    }
}
