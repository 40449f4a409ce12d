package dev.growler.catalog.change;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.PropertyUtil;

/**
 * A table that was dropped without PURGE, as a property of its schema records it.
 *
 * @param warehouse where the catalog kept its tables then. In a copy of the warehouse that differs, and the table is the original's
 */
public record DroppedTable(
        TableIdentifier id,
        String uuid,
        long millis,
        String run,
        long runBegan,
        String warehouse,
        String metadataFile) {
    private static final String PREFIX = "growler.dropped.";

    /** The longest value that a SQL catalog stores. */
    private static final int LONGEST_VALUE = 1000;

    /** The tables that a schema's properties name, the latest first. */
    public static List<DroppedTable> in(Namespace schema, Map<String, String> properties) {
        return PropertyUtil.propertiesWithPrefix(properties, PREFIX).entrySet().stream()
                .map(note -> JsonUtil.parse(
                        note.getValue(),
                        json -> new DroppedTable(
                                TableIdentifier.of(schema, JsonUtil.getString("name", json)),
                                note.getKey(),
                                JsonUtil.getLong("dropped-ms", json),
                                JsonUtil.getString("run-id", json),
                                JsonUtil.getLong("run-began-ms", json),
                                JsonUtil.getString("warehouse", json),
                                JsonUtil.getString("metadata-file", json))))
                .sorted(Comparator.comparingLong(DroppedTable::millis).reversed())
                .toList();
    }

    public String key() {
        return PREFIX + uuid;
    }

    public String value() {
        return JsonUtil.mapper()
                .createObjectNode()
                .put("name", id.name())
                .put("dropped-ms", millis)
                .put("run-id", run)
                .put("run-began-ms", runBegan)
                .put("warehouse", warehouse)
                .put("metadata-file", metadataFile)
                .toString();
    }

    public boolean fitsCatalog() {
        return value().length() <= LONGEST_VALUE;
    }
}
