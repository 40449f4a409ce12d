package dev.growler.spi.database;

import java.util.Optional;

/** Some tables' rows, as of one moment. */
public interface Export extends AutoCloseable {
    /** The rows whose cursor is not below a value that {@link #greatest} gave, or is NULL. */
    record Since(String cursor, String value) {}

    /** For a source whose rows tell which transaction wrote them. */
    interface RowVersions {
        /** The oldest transaction whose writes this export may lack. */
        long horizon();

        /** Reads the rows that have been written since an earlier export's horizon. */
        SourceTable readSince(SourceTable table, long horizon, RowSpool rows);
    }

    default Optional<RowVersions> rowVersions() {
        return Optional.empty();
    }

    /** The cursor's greatest value, not counting times that are still to come. It is to be asked before the rows are read. */
    Optional<String> greatest(SourceTable table, String cursor);

    /** Gives the table with the columns that its rows turned out to have. */
    SourceTable read(SourceTable table, Optional<Since> since, RowSpool rows);

    @Override
    void close();
}
