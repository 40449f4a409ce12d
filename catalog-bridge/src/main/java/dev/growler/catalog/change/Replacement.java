package dev.growler.catalog.change;

import dev.growler.catalog.table.Ancestry;
import java.util.Map;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** CREATE OR REPLACE: a new definition without rows, which keeps the table's history. */
public record Replacement(TableMetadata metadata) implements Definition {
    @Override
    public void applyTo(Table table, TableOperations operations) {
        TableMetadata.Builder replaced = TableMetadata.buildFrom(metadata);
        if (metadata.refs().values().stream().anyMatch(SnapshotRef::isBranch)) {
            replaced.setProperties(Map.of(Ancestry.REPLACED_AT, String.valueOf(metadata.lastUpdatedMillis())));
        }
        operations.commit(operations.current(), replaced.build());
    }
}
