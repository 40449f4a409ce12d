package dev.growler.planner.context;

import dev.growler.catalog.CatalogView;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;

/**
 * The state of a connection that plans depend on.
 *
 * @param dynamicOverwrite whether INSERT OVERWRITE replaces only the partitions that it writes
 * @param snapshotProperties what every new snapshot's summary is given
 * @param tableDefaults the properties of new tables, unless they say otherwise
 * @param pruning whether filters choose the files to read; off, it is the reference that tests compare with
 */
public record Settings(
        Namespace schema,
        boolean dynamicOverwrite,
        Map<String, String> snapshotProperties,
        Map<String, String> tableDefaults,
        boolean pruning) {
    public static Settings initial(Map<String, String> tableDefaults, boolean pruning) {
        return new Settings(CatalogView.MAIN, false, Map.of(), tableDefaults, pruning);
    }

    public Settings withSchema(Namespace other) {
        return new Settings(other, dynamicOverwrite, snapshotProperties, tableDefaults, pruning);
    }

    public Settings withDynamicOverwrite(boolean dynamic) {
        return new Settings(schema, dynamic, snapshotProperties, tableDefaults, pruning);
    }

    public Settings withSnapshotProperties(Map<String, String> properties) {
        return new Settings(schema, dynamicOverwrite, properties, tableDefaults, pruning);
    }
}
