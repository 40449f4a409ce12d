package dev.growler.catalog.change;

import java.util.List;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.types.CheckCompatibility;

/** New rows, which conflict with no other rows. */
public record AppendFilesChange(List<DataFile> files, SnapshotLabel label) implements TableChange {
    @Override
    public void applyTo(Table table, TableOperations operations) {
        AppendFiles append = SmallManifests.start(operations, label.branch(), table::newAppend);
        files.forEach(append::appendFile);
        label.commit(append, table);
    }

    @Override
    public boolean canReplay(TableMetadata base, TableMetadata latest, boolean alone) {
        return CheckCompatibility.writeCompatibilityErrors(latest.schema(), base.schema(), false)
                        .isEmpty()
                && keepsNames(base.schema(), latest.schema());
    }

    /** Values for a column that has been dropped and made anew would vanish from under its name. */
    private static boolean keepsNames(Schema base, Schema latest) {
        return base.idToName().entrySet().stream()
                .allMatch(field ->
                        latest.findField(field.getKey()) != null || latest.findField(field.getValue()) == null);
    }
}
