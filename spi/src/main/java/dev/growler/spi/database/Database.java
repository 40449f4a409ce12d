package dev.growler.spi.database;

import dev.growler.spi.Addon;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/** A connection to a database. Where that does not answer it fails with {@code CANNOT_CONNECT}, and is then not used again. */
public interface Database extends AutoCloseable {
    interface Opener extends Addon {
        /** Any thread may run the check. */
        Database open(DatabaseAddress address, Runnable checkCancelled);
    }

    /** Tells it from every other, however it is reached. */
    String identity();

    /** The tables and views that the test takes, by their schemas and names, as they are defined now. It reads no rows. */
    List<SourceTable> tables(BiPredicate<String, String> wanted);

    /** The table with the columns that some of its rows have, where only they can tell. */
    default SourceTable sampled(SourceTable table) {
        return table;
    }

    /** How long the oldest transaction or statement that may still write has been running. Empty if the source does not tell this user. */
    Optional<Duration> oldestWriter();

    Export export(List<SourceTable> tables);

    /** The name is that of whatever the server keeps for this one reader. Nothing is made yet. */
    ChangeLog changeLog(String name);

    @Override
    void close();
}
