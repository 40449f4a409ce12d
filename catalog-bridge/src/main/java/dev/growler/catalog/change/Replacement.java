package dev.growler.catalog.change;

import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** CREATE OR REPLACE: a new definition without rows, which keeps the table's history. */
public record Replacement(TableMetadata metadata) implements TableChange {
    @Override
    public void applyTo(Table table, TableOperations operations) {
        operations.commit(operations.current(), metadata);
    }

    @Override
    public boolean canReplay(TableMetadata base, TableMetadata latest, boolean alone) {
        return false;
    }
}
