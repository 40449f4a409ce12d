package dev.growler.catalog.store;

import org.apache.iceberg.TableMetadata;

/**
 * What a catalog, or the service around it, does not take.
 *
 * @param stagesCreation whether it gives a new table a place without creating it
 * @param takesLeadingUnderscore whether a table's name may start with an underscore
 * @param readsPositionDeletes whether the service's own engine reads the delete files of format version 2
 */
public record CatalogTraits(boolean stagesCreation, boolean takesLeadingUnderscore, boolean readsPositionDeletes) {
    public static final CatalogTraits USUAL = new CatalogTraits(true, true, true);

    /** The property of a table that was created only to get a place, and whose first commit has not come. */
    public static final String PLACEHOLDER = "growler.placeholder";

    public static boolean isPlaceholder(TableMetadata table) {
        return table.properties().containsKey(PLACEHOLDER) && table.snapshots().isEmpty();
    }
}
