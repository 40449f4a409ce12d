package dev.growler.common.database;

import java.util.List;
import java.util.function.BiPredicate;

/** A connection to a database. Where that does not answer it fails with {@code CANNOT_CONNECT}, and is then not used again. */
public interface Database extends AutoCloseable {
    interface Opener {
        /** Any thread may run the check. */
        Database open(DatabaseAddress address, Runnable checkCancelled);
    }

    /** Tells it from every other, however it is reached. */
    String identity();

    /** Those that the test takes, by their schemas and names, as they are defined now. It reads no rows. */
    List<SourceTable> tables(BiPredicate<String, String> wanted);

    /** The table with the columns that some of its rows have, where only they can tell. */
    default SourceTable sampled(SourceTable table) {
        return table;
    }

    Export export(List<SourceTable> tables);

    /** The name is that of whatever the server keeps for this one reader. Nothing is made yet. */
    ChangeLog changeLog(String name);

    @Override
    void close();
}
