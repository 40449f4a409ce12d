package dev.growler.spi.database;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A database's changes, in the order of their commits. A position is a number that grows with them. */
public interface ChangeLog {
    /** The changes from the position on are those that the rows lack. */
    record Start(Export rows, long position) {}

    /** Fails if a setting or a privilege is missing, and says which. It changes nothing. */
    void check(List<SourceTable> tables);

    /** The names of the generated columns whose values the log does not have, and which {@link #capture} therefore leaves out. */
    default List<String> unloggedColumns(SourceTable table) {
        return List.of();
    }

    /** Has the log keep the changes of just these tables, or says what is in the way. Gives them as the log has them. */
    List<SourceTable> capture(List<SourceTable> tables, Consumer<String> notices);

    Start start(List<SourceTable> tables);

    /** A position after all that has been committed, which a stream will reach without waiting for more. */
    long end();

    /** Why no stream can start there. */
    Optional<String> whyLost(long position);

    /**
     * A text that tells this log from a later one with the same positions. It is stored with them.
     *
     * @param earlier the last one that it gave, or empty text
     * @return none if this is no longer the log that gave the earlier one
     */
    default Optional<String> fingerprint(String earlier) {
        return Optional.of(earlier);
    }

    /** The server may forget what lies before its start. */
    ChangeStream stream(List<SourceTable> tables, long from);

    /** Lets the server forget what lies before the position, while no stream is open. */
    default void acknowledge(long position) {}

    /** Removes whatever the server keeps for this reader. */
    default void release() {}
}
