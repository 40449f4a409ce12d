package dev.growler.planner.define;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.change.UpkeepRules;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.storage.Locations;
import dev.growler.catalog.storage.PackedProperty;
import dev.growler.catalog.store.CatalogTraits;
import dev.growler.catalog.table.Ancestry;
import dev.growler.catalog.table.Materialization;
import dev.growler.catalog.table.PropertyRules;
import dev.growler.catalog.table.RuleProperties;
import dev.growler.common.GrowlerException;
import dev.growler.common.Secrets;
import dev.growler.common.SqlState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;

/** A table's properties: the defaults, and checks that find a bad value when it is given and not at the next write. */
public final class TableSettings {
    public static final String COMMENT = "comment";

    public static final List<String> MODES =
            List.of(TableProperties.DELETE_MODE, TableProperties.UPDATE_MODE, TableProperties.MERGE_MODE);

    private static final int DEFAULT_VERSION = 2;

    private TableSettings() {}

    /** What a new table has unless its statement says otherwise. */
    static Map<String, String> defaults(Map<String, String> catalogDefaults) {
        var properties = new HashMap<>(catalogDefaults);
        properties.putIfAbsent(
                TableProperties.PARQUET_COMPRESSION, TableProperties.PARQUET_COMPRESSION_DEFAULT_SINCE_1_4_0);
        for (String key : catalogDefaults.keySet()) {
            if (TableOptions.isOption(key)) {
                throw new GrowlerException(
                        SqlState.INVALID_ARGUMENT,
                        "Cannot use table-default.%s: a default must be a property of Iceberg's%s"
                                .formatted(
                                        key,
                                        TableOptions.synonym(key)
                                                .map(name -> ", here " + name)
                                                .orElse("")));
            }
            TableOptions.resembled(key).ifPresent(meant -> {
                throw new GrowlerException(
                        SqlState.INVALID_ARGUMENT,
                        "Cannot use table-default.%s: it would have no effect. Did you mean %s?".formatted(key, meant));
            });
            check(key, properties);
        }
        return properties;
    }

    static Map<String, String> withDefaults(
            Map<String, String> given, Map<String, String> defaults, CatalogTraits catalog) {
        var properties = new HashMap<>(defaults);
        properties.putAll(given);
        properties.putIfAbsent(UpkeepRules.KEY, UpkeepRules.AUTO);
        if (UpkeepRules.isAutomatic(properties)) {
            UpkeepRules.METADATA_FILES.forEach(properties::putIfAbsent);
        }
        // Version 1 has no delete files.
        int version = formatVersion(properties, Optional.empty());
        if (version > 1) {
            RowLevelOperationMode mode = version > 2 || catalog.readsPositionDeletes()
                    ? RowLevelOperationMode.MERGE_ON_READ
                    : RowLevelOperationMode.COPY_ON_WRITE;
            MODES.forEach(key -> properties.putIfAbsent(key, mode.modeName()));
        }
        return properties;
    }

    /** Gives a table the properties that come with automatic upkeep when that is turned on, and takes them when it is turned off. */
    static TableMetadata followUpkeep(TableMetadata before, TableMetadata after) {
        boolean automatic = UpkeepRules.isAutomatic(after.properties());
        if (automatic == UpkeepRules.isAutomatic(before.properties())) {
            return after;
        }
        TableMetadata.Builder changed = TableMetadata.buildFrom(after);
        UpkeepRules.METADATA_FILES.forEach((key, value) -> {
            if (automatic && !after.properties().containsKey(key)) {
                changed.setProperties(Map.of(key, value));
            } else if (!automatic && value.equals(after.properties().get(key))) {
                changed.removeProperties(Set.of(key));
            }
        });
        return changed.build();
    }

    static int formatVersion(Map<String, String> given, Optional<Integer> present) {
        return PropertyUtil.propertyAsInt(given, TableProperties.FORMAT_VERSION, present.orElse(DEFAULT_VERSION));
    }

    static String location(String given) {
        if (given.isBlank()) {
            throw new GrowlerException(SqlState.INVALID_ARGUMENT, "A location cannot be empty");
        }
        return Locations.absolute(given);
    }

    /** A table's properties with its format version, but without the records that we pack into them. */
    public static Map<String, String> of(TableMetadata table) {
        var properties = new HashMap<>(table.properties());
        properties.keySet().removeIf(PackedProperty::isChunk);
        properties.put(TableProperties.FORMAT_VERSION, String.valueOf(table.formatVersion()));
        return properties;
    }

    static void checkNotOurs(String key) {
        if (isOurs(key)) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT, "Cannot change the property " + key + ": Growler keeps it itself");
        }
    }

    /** Such a property tells of one table's own past, or names its columns by their ids. */
    public static boolean isOurs(String key) {
        return key.equals(AdoptedFiles.FILE_PROPERTY)
                || key.equals(CatalogTraits.PLACEHOLDER)
                || RuleProperties.isRule(key)
                || Materialization.defines(key)
                || PackedProperty.isChunk(key)
                || key.equals(UntypedFields.PROPERTY)
                || key.equals(SourceNames.PROPERTY)
                || key.equals(Ancestry.REPLACED_AT)
                || key.startsWith(LoadRecords.KEY);
    }

    public static void checkSnapshotProperty(String key, int offset) {
        boolean isIcebergs =
                key.matches("operation|(added|deleted|removed|total|changed|manifests|entries)-.*|partitions\\..*");
        if (isIcebergs
                || key.equals(LoadRecords.KEY)
                || key.matches("growler\\.(upkeep|run-start|run-began-ms|(rows|branch|restored)-.*)")) {
            throw new GrowlerException(
                            SqlState.INVALID_ARGUMENT,
                            "The snapshot property %s is %s own".formatted(key, isIcebergs ? "Iceberg's" : "Growler's"))
                    .at(offset);
        }
    }

    /** Refuses one of a table's properties, if Growler would not do what it says. */
    static void check(String key, Map<String, String> properties) {
        PropertyRules.objection(key, properties).ifPresent(reason -> {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "Cannot set %s to '%s': %s"
                            .formatted(key, Secrets.shown(key, requireNonNull(properties.get(key))), reason));
        });
    }
}
