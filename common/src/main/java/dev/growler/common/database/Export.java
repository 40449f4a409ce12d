package dev.growler.common.database;

import java.util.Optional;

/** Some tables' rows, as of one moment. */
public interface Export extends AutoCloseable {
    /** The rows whose cursor is not below a value that {@link #greatest} gave, or is NULL. */
    record Since(String cursor, String value) {}

    /** Empty if no row has a value. It is to be asked before the rows are read. */
    Optional<String> greatest(SourceTable table, String cursor);

    /** Gives the table with the columns that its rows turned out to have. */
    SourceTable read(SourceTable table, Optional<Since> since, RowSpool rows);

    @Override
    void close();
}
