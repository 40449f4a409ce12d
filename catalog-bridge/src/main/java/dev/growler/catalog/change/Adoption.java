package dev.growler.catalog.change;

import dev.growler.catalog.storage.AdoptedFiles;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;

/**
 * Adds files that others wrote, and records that they are not the table's to delete.
 *
 * @param mapping tells the columns of those files that have no field ids
 *
 */
public record Adoption(List<DataFile> files, NameMapping mapping, SnapshotLabel label) implements LabelledChange {
    @Override
    public Adoption labelled(SnapshotLabel other) {
        return new Adoption(files, mapping, other);
    }

    @Override
    public void applyTo(Table table, TableOperations operations) {
        TableMetadata base = operations.current();
        TableMetadata listed =
                AdoptedFiles.with(files.stream().map(DataFile::location).toList(), base, operations.io());
        operations.commit(
                base,
                TableMetadata.buildFrom(listed)
                        .setProperties(Map.of(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(mapping)))
                        .build());
        new AppendFilesChange(files, label).applyTo(table, operations);
    }

    /** The properties tell whether a rival has adopted files too, which may be the same ones. */
    @Override
    public boolean canReplay(TableMetadata base, TableMetadata latest, boolean alone) {
        return alone
                && base.currentSchemaId() == latest.currentSchemaId()
                && base.properties().equals(latest.properties());
    }
}
