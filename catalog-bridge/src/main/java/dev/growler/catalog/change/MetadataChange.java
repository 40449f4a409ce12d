package dev.growler.catalog.change;

import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** A new definition, worked out from the table's current one. It holds only for that. */
public record MetadataChange(TableMetadata metadata) implements TableChange {
    @Override
    public void applyTo(Table table, TableOperations operations) {
        operations.commit(operations.current(), metadata);
    }

    @Override
    public boolean canReplay(TableMetadata base, TableMetadata latest, boolean alone) {
        return false;
    }
}
