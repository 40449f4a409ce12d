package dev.growler.catalog.change;

import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** One statement's change to one table. */
public interface TableChange {
    void applyTo(Table table, TableOperations operations);

    /**
     * Whether the change may be applied again to a table that others have changed meanwhile. Applying it may still
     * find a conflict.
     *
     * @param alone whether it is the transaction's only change to the table
     */
    boolean canReplay(TableMetadata base, TableMetadata latest, boolean alone);

    /** Whether it only goes with the change before it, and so does not count as a change of its own. */
    default boolean isCompanion() {
        return false;
    }
}
