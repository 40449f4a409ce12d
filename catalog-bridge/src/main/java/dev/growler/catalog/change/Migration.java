package dev.growler.catalog.change;

import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.storage.AdoptedFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** Changes nothing, for a table that is to get only the migration which comes with any commit. */
public record Migration() implements TableChange {
    public static boolean isDue(TableMetadata table) {
        return LoadRecords.isOutdated(table) || AdoptedFiles.fileOf(table).isPresent();
    }

    @Override
    public void applyTo(Table table, TableOperations operations) {}

    @Override
    public boolean canReplay(TableMetadata base, TableMetadata latest, boolean alone) {
        return true;
    }
}
