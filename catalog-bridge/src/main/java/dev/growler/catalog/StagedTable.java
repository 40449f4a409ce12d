package dev.growler.catalog;

import dev.growler.catalog.change.ExpiredRuns;
import dev.growler.catalog.change.TableChange;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.table.NameMappings;
import dev.growler.catalog.table.StagedOperations;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * A table within a transaction.
 *
 * @param stored how the transaction found it in the catalog; null for a table that it creates
 */
record StagedTable(@Nullable Stored stored, TableMetadata metadata, FileIO io, List<TableChange> changes) {
    record Stored(TableIdentifier id, TableOperations operations, TableMetadata metadata) {}

    /** False for one that is only read or renamed. */
    boolean isChanged() {
        return stored == null || !changes.isEmpty();
    }

    StagedTable with(TableIdentifier id, TableChange change) {
        var operations = new StagedOperations(metadata, io);
        change.applyTo(operations.asTable(id), operations);
        TableMetadata changed = ExpiredRuns.noted(metadata, NameMappings.keptStable(metadata, operations.current()));
        return new StagedTable(
                stored,
                AdoptedFiles.migrated(LoadRecords.settled(metadata, changed, io), io),
                io,
                Stream.concat(changes.stream(), Stream.of(change)).toList());
    }
}
