package dev.growler.ingest.sync;

import dev.growler.spi.database.SourceTable;
import java.time.Duration;
import java.util.Optional;

/** One way to bring mirrors up to date, on one connection to their source. */
interface SyncMode extends AutoCloseable {
    /**
     * What one step has done.
     *
     * @param what as in "3 changes"
     * @param lag how far the mirrors were then behind; empty once they have all that was there when the round began
     */
    record Progress(String what, Optional<Duration> lag) {}

    /** Commits something. After a step that has caught up, the next begins another round. */
    Progress step();

    /** Checks and copies a table that has just joined the job's. If that fails, the others can go on. */
    void add(SourceTable table);

    /** For when the next round is a while off. */
    default void rest() {}

    /** For when no other step follows. */
    default void finish() {}

    @Override
    default void close() {}
}
