package dev.growler.executor.result;

import java.sql.SQLException;
import java.util.List;

/** Reads an {@code ArrowArrayStream} of flat columns. Arrow's library does that, and the engine itself does not depend on it. */
public interface ArrowBatches extends AutoCloseable {
    /**
     * A copy of one column of a batch.
     *
     * @param validity a bit for each row, which is set unless it is NULL
     * @param offsets where each value starts in the data, and where the last ends. Empty if the values have one size
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Buffers(int rows, byte[] validity, int[] offsets, byte[] data) {}

    /** The next batch's columns; none after the last. It throws an SQLException with the text of the stream's error. */
    List<Buffers> next() throws SQLException;

    @Override
    void close() throws SQLException;
}
