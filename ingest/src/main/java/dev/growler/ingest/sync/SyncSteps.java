package dev.growler.ingest.sync;

import dev.growler.ingest.load.LoadContext;
import dev.growler.ingest.load.TableLoad;
import dev.growler.planner.plan.Plan;
import dev.growler.spi.database.Database;
import dev.growler.spi.database.DatabaseAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** What a statement about a live database needs of its connection. */
public interface SyncSteps {
    /** Asks about the catalog as it is now. */
    <T> T ask(Function<LoadContext, T> question);

    /** Plans and runs one statement of our own. */
    void commit(Function<LoadContext, Plan> plan);

    /** Plans and runs each in turn, and commits all or none. After a conflict, all are planned again. */
    void load(List<Function<LoadContext, TableLoad>> loads);

    /** Has each later {@link #load} also refresh the materialized views that depend on its tables. */
    void refreshViews();

    Database connect(DatabaseAddress address);

    /** Commits batch after batch, and ends only by failing. */
    void follow(Runnable batch, Runnable disconnect);

    /** Users hear each once. */
    void notice(String notice);

    /** For what cannot wait until the statement ends. */
    void tell(String progress);

    void sleep(Duration time);

    void checkCancelled();

    Path scratch();
}
