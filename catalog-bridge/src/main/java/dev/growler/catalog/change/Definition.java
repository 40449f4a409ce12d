package dev.growler.catalog.change;

import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** A table's whole metadata, worked out from its current one. It holds only for that. */
public interface Definition extends TableChange {
    TableMetadata metadata();

    @Override
    default void applyTo(Table table, TableOperations operations) {
        operations.commit(operations.current(), metadata());
    }

    @Override
    default boolean canReplay(TableMetadata base, TableMetadata latest, boolean alone) {
        return false;
    }
}
