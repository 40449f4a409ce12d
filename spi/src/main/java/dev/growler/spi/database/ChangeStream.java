package dev.growler.spi.database;

import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Changes as they come. It tells the server of nothing but what it is told to acknowledge. */
public interface ChangeStream extends AutoCloseable {
    sealed interface Event {}

    enum Operation {
        CREATE,
        UPDATE,
        DELETE
    }

    /**
     * One row's change. Values are as in a {@link RowSpool}.
     *
     * @param before has at least the key, or all of a row without one; an update that keeps the key may leave it empty
     * @param unchanged the columns for which {@code after} has no value, as the row keeps the one that it had
     */
    record Change(
            SourceTable table,
            Operation operation,
            List<@Nullable String> before,
            List<@Nullable String> after,
            BitSet unchanged,
            Instant time)
            implements Event {}

    /** Something has happened to the table that is not told row by row, so it has to be copied again. */
    record Upheaval(SourceTable table) implements Event {}

    /**
     * The end of a transaction, if there was one since the last boundary.
     *
     * @param last that transaction is in the rows of a {@link ChangeLog.Start} whose position is greater
     * @param next where to go on from
     */
    record Boundary(long last, long next) implements Event {}

    /** Waits only briefly, and may give none. */
    List<Event> next();

    void acknowledge(long position);

    @Override
    void close();
}
