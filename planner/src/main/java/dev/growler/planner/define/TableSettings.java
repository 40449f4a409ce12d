package dev.growler.planner.define;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.storage.Locations;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Property;
import dev.growler.planner.statement.PlanContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;

/** A table's properties: the defaults, and checks that find a bad value when it is given and not at the next write. */
public final class TableSettings {
    public static final String COMMENT = "comment";

    public static final List<String> MODES =
            List.of(TableProperties.DELETE_MODE, TableProperties.UPDATE_MODE, TableProperties.MERGE_MODE);

    private static final int DEFAULT_VERSION = 2;
    private static final Map<Pattern, List<String>> CHOICES = Map.of(
            Pattern.compile("format-version"), List.of("1", "2", "3"),
            Pattern.compile("write\\.(delete|update|merge)\\.mode"), List.of("merge-on-read", "copy-on-write"),
            Pattern.compile("write\\.(delete|update|merge)\\.isolation-level"), List.of("serializable", "snapshot"),
            Pattern.compile("write(\\.delete)?\\.format\\.default"), List.of("parquet", "avro", "orc"),
            Pattern.compile("write(\\.delete)?\\.parquet\\.compression-codec"),
                    List.of("zstd", "snappy", "gzip", "lz4", "lz4_raw", "brotli", "uncompressed"),
            Pattern.compile("write\\.avro\\.compression-codec"), List.of("gzip", "zstd", "snappy", "uncompressed"),
            Pattern.compile("write\\.metadata\\.compression-codec"), List.of("none", "gzip"));
    private static final Pattern COUNT = Pattern.compile(
            "(write|read|commit|history)\\..*(-bytes|-size|-ms|-limit|-retries|-to-keep|-to-merge|-max|-defaults)");
    private static final Pattern METRICS = Pattern.compile("write\\.metadata\\.metrics\\.(default|column\\..*)");

    private TableSettings() {}

    static Map<String, String> withDefaults(Map<String, String> given, Map<String, String> catalogDefaults) {
        var properties = new HashMap<>(catalogDefaults);
        properties.forEach(TableSettings::check);
        properties.putAll(given);
        // Version 1 has no delete files.
        if (formatVersion(properties, Optional.empty()) > 1) {
            MODES.forEach(key -> properties.putIfAbsent(key, RowLevelOperationMode.MERGE_ON_READ.modeName()));
        }
        return properties;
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

    static Map<String, String> checked(List<Property> properties, PlanContext context) {
        Map<String, String> values = context.constants(properties);
        for (Property property : properties) {
            checkNotOurs(property.key());
            try {
                check(
                        property.key().text(),
                        requireNonNull(values.get(property.key().text())));
            } catch (GrowlerException e) {
                throw e.at(property.key().offset());
            }
        }
        return values;
    }

    static void checkNotOurs(Identifier key) {
        if (isOurs(key.text())) {
            throw new GrowlerException(
                            SqlState.INVALID_ARGUMENT,
                            "Cannot change the property " + key.text() + ": Growler keeps it itself")
                    .at(key.offset());
        }
    }

    /** Such a property tells of one table's own past. */
    public static boolean isOurs(String key) {
        return key.equals(AdoptedFiles.PROPERTY)
                || key.equals(UntypedFields.PROPERTY)
                || key.startsWith(LoadRecords.KEY);
    }

    public static void checkSnapshotProperty(String key, int offset) {
        boolean isIcebergs =
                key.matches("operation|(added|deleted|removed|total|changed|manifests|entries)-.*|partitions\\..*");
        if (isIcebergs || key.equals(LoadRecords.KEY) || key.matches("growler\\.(rows|branch)-.*")) {
            throw new GrowlerException(
                            SqlState.INVALID_ARGUMENT,
                            "The snapshot property %s is %s own".formatted(key, isIcebergs ? "Iceberg's" : "Growler's"))
                    .at(offset);
        }
    }

    private static void check(String key, String value) {
        expectation(key, value).ifPresent(expected -> {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT, "Cannot set %s to '%s': it takes %s".formatted(key, value, expected));
        });
    }

    /** What the property takes, if the value is something else. */
    private static Optional<String> expectation(String key, String value) {
        for (var choices : CHOICES.entrySet()) {
            if (choices.getKey().matcher(key).matches() && !choices.getValue().contains(Names.fold(value))) {
                return Optional.of("one of " + String.join(", ", choices.getValue()));
            }
        }
        if (METRICS.matcher(key).matches()) {
            return Names.fold(value).matches("none|counts|full|truncate\\([1-9]\\d{0,8}\\)")
                    ? Optional.empty()
                    : Optional.of("none, counts, truncate(length) or full");
        }
        if (COUNT.matcher(key).matches() && !value.matches(key.endsWith("-bytes") ? "[1-9]\\d{0,17}" : "\\d{1,18}")) {
            return Optional.of(key.endsWith("-bytes") ? "a number of bytes, in digits" : "a whole number");
        }
        if (key.endsWith(".compression-level") && !value.matches("-?\\d{1,6}")) {
            return Optional.of("a whole number");
        }
        if (TableProperties.RESERVED_PROPERTIES.contains(key) && !key.equals(TableProperties.FORMAT_VERSION)) {
            return Optional.of("no value, as Iceberg keeps it itself");
        }
        if (key.equals(TableProperties.ENCRYPTION_TABLE_KEY)) {
            return Optional.of("no value here, as encryption is not supported");
        }
        return Optional.empty();
    }
}
