package dev.growler.executor.result;

import java.sql.SQLException;

/** Reads a result through Arrow's C stream interface. */
public interface ArrowConsumer {
    /** It must release the {@code ArrowArrayStream} at this address. It throws an SQLException with the text of the stream's error. */
    void accept(long address) throws SQLException;
}
