package dev.growler.executor;

import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.EngineThread;
import dev.growler.planner.tree.DuckParser;
import java.util.function.Function;

/**
 * Lets a front end keep tables, views and macros of its own in a session's DuckDB, for the user's queries to name. Its SQL runs
 * beside any open result, and no confinement applies to it.
 */
public final class SideObjects {
    private final Duck duck;
    private final EngineThread thread;

    SideObjects(Duck duck, EngineThread thread) {
        this.duck = duck;
        this.thread = thread;
    }

    public void define(Sql statements) {
        thread.call(duck, () -> {
            duck.runApart(statements);
            return statements;
        });
    }

    /** Does work with DuckDB's parser, on a thread whose stack is deep enough for its trees. */
    public <T> T parsing(Function<DuckParser, T> work) {
        var parser = new DuckParser(
                query -> duck.queryApart(query, row -> row.getString(1)).get(0));
        return thread.call(duck, () -> work.apply(parser));
    }
}
