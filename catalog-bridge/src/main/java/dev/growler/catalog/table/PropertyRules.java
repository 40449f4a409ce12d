package dev.growler.catalog.table;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.TableFolders;
import dev.growler.common.Names;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.util.PropertyUtil;

/**
 * The table properties that Growler follows, and the values of each. A statement may set no other property that is
 * about writing. A table of another engine may have any, and those that only tune never stand in a write's way.
 */
public final class PropertyRules {
    /**
     * The values of one property.
     *
     * @param tunes whether a write is right without the property too
     */
    private record Rule(Predicate<String> accepts, String expected, boolean tunes) {
        Rule binding() {
            return new Rule(accepts, expected, false);
        }
    }

    private static final String PER_COLUMN = ".column.";
    private static final List<String> ABOUT_WRITING = List.of("write.", "commit.", "history.", "gc.", "encryption.");

    /** By their names, these are meant for one other engine. */
    private static final List<String> OTHER_ENGINES = List.of("write.spark.", "write.wap.");

    private static final Rule FLAG = oneOf("true", "false");
    private static final Rule BYTES = matching("[1-9]\\d{0,17}", "a number of bytes, in digits");
    private static final Rule FEW_BYTES = between(1, 1 << 30);
    private static final Rule COUNT = between(0, Integer.MAX_VALUE);
    private static final Rule MILLISECONDS = matching("\\d{1,18}", "a whole number");
    private static final Rule LEVEL = matching("-?\\d{1,6}", "a whole number");
    private static final Rule ZSTD_LEVEL = between(-131_072, 22);
    private static final Rule PROBABILITY =
            matching("0?\\.\\d*[1-9]\\d*|[1-9](\\.\\d+)?e-0?[1-9]", "a number between 0 and 1");
    private static final Rule FOLDER = matching("(?s).*\\S.*", "a location").binding();
    private static final Rule METRICS =
            matching("none|counts|full|truncate\\([1-9]\\d{0,8}\\)", "none, counts, truncate(length) or full");
    private static final Rule PARQUET_CODEC =
            oneOf("zstd", "snappy", "gzip", "lz4", "lz4_raw", "brotli", "uncompressed");
    private static final Rule AVRO_CODEC = oneOf("gzip", "zstd", "snappy", "uncompressed");
    private static final Map<String, Rule> RULES = rules();

    private PropertyRules() {}

    /**
     * Why Growler would not do what the property says. It is empty for a property that is not about writing.
     *
     * @param properties all those of the table, since some depend on others
     */
    public static Optional<String> objection(String key, Map<String, String> properties) {
        Rule rule = RULES.get(family(key));
        if (rule != null) {
            return rule.accepts().test(Names.fold(requireNonNull(properties.get(key))))
                    ? conflict(key, properties)
                    : Optional.of("it takes " + rule.expected());
        } else if (TableProperties.RESERVED_PROPERTIES.contains(key)) {
            return Optional.of("it takes no value, as Iceberg keeps it itself");
        } else if (key.equals(TableProperties.ENCRYPTION_TABLE_KEY)) {
            return Optional.of("it takes no value here, as encryption is not supported");
        } else if (isAboutWriting(key) && OTHER_ENGINES.stream().noneMatch(key::startsWith)) {
            return Optional.of(
                    "Growler does not follow this property. To store it for other engines, put it in extra_properties = MAP {'key': 'value'}"
                            + Names.suggestion(key, RULES.keySet()));
        }
        return Optional.empty();
    }

    /** The names of the properties that Growler follows. Those about one column lack the column's name. */
    public static Set<String> names() {
        return RULES.keySet();
    }

    /** Whether the key lies among Iceberg's properties for writing, be it a known one or not. */
    public static boolean isAboutWriting(String key) {
        return RULES.containsKey(family(key)) || ABOUT_WRITING.stream().anyMatch(key::startsWith);
    }

    /** Whether a write may pass the property over. */
    public static boolean onlyTunes(String key) {
        Rule rule = RULES.get(family(key));
        return rule != null
                ? rule.tunes()
                : !TableProperties.RESERVED_PROPERTIES.contains(key)
                        && !key.equals(TableProperties.ENCRYPTION_TABLE_KEY);
    }

    /** The properties that a write goes by: all but those that only tune, and cannot be followed. */
    public static Map<String, String> followed(TableMetadata table) {
        Map<String, String> properties = table.properties();
        return PropertyUtil.filterProperties(
                properties,
                key -> !onlyTunes(key)
                        || (objection(key, properties).isEmpty()
                                && column(key)
                                        .filter(name -> table.schema().findField(name) == null)
                                        .isEmpty()));
    }

    /** The column that a property is about, if its name ends with one. */
    public static Optional<String> column(String key) {
        String family = family(key);
        return family.endsWith(PER_COLUMN) && RULES.containsKey(family) && key.length() > family.length()
                ? Optional.of(key.substring(family.length()))
                : Optional.empty();
    }

    /** Whether a property asks for something of a Parquet file that Iceberg's writer can do, and DuckDB's cannot. */
    public static boolean needsIcebergsWriter(String key, String value) {
        return switch (family(key)) {
            case TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX -> Names.match(value, "true");
            case TableProperties.PARQUET_COLUMN_STATS_ENABLED_PREFIX,
                    TableProperties.PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX -> Names.match(value, "false");
            case TableProperties.PARQUET_PAGE_VERSION -> Names.match(value, "v2");
            case TableProperties.PARQUET_PAGE_ROW_LIMIT -> true;
            default -> false;
        };
    }

    /** What the table's other properties have against a value that is valid by itself. */
    private static Optional<String> conflict(String key, Map<String, String> properties) {
        String value = requireNonNull(properties.get(key));
        String codec = properties.getOrDefault(
                TableProperties.PARQUET_COMPRESSION, TableProperties.PARQUET_COMPRESSION_DEFAULT);
        String levelled = switch (key) {
            case TableProperties.PARQUET_COMPRESSION_LEVEL -> codec;
            case TableProperties.DELETE_PARQUET_COMPRESSION_LEVEL ->
                properties.getOrDefault(TableProperties.DELETE_PARQUET_COMPRESSION, codec);
            default -> "zstd";
        };
        if (!Names.match(levelled, "zstd")) {
            return Optional.of("only zstd has levels, and the codec is " + levelled);
        } else if (needsIcebergsWriter(key, value) && Names.match(codec, "brotli")) {
            return Optional.of("it does not go with the codec brotli");
        } else if (key.endsWith(".mode")
                && Names.match(value, "merge-on-read")
                && "1".equals(properties.get(TableProperties.FORMAT_VERSION))) {
            return Optional.of("format version 1 has no delete files");
        }
        return Optional.empty();
    }

    /** The key without the column at its end. */
    private static String family(String key) {
        int at = key.indexOf(PER_COLUMN);
        return at < 0 ? key : key.substring(0, at + PER_COLUMN.length());
    }

    private static Map<String, Rule> rules() {
        var rules = new HashMap<String, Rule>();
        rules.put("format-version", oneOf("1", "2", "3").binding());
        rules.put("gc.enabled", FLAG.binding());
        rules.put(RuleProperties.ENFORCE_KEYS, FLAG.binding());
        rules.put("growler.upkeep", oneOf("auto", "off"));
        rules.put(
                Materialization.INTERVAL,
                new Rule(
                        text -> Materialization.interval(text).isPresent(),
                        "a second or more, as in '5 minutes'",
                        true));
        rules.put(
                "schema.name-mapping.default", new Rule(PropertyRules::isNameMapping, "a name mapping in JSON", false));
        rules.put("history.expire.max-snapshot-age-ms", MILLISECONDS.binding());
        rules.put("history.expire.max-ref-age-ms", MILLISECONDS.binding());
        rules.put("history.expire.min-snapshots-to-keep", COUNT.binding());

        rules.put("write.distribution-mode", oneOf("none", "hash"));
        for (String command : List.of("write.delete", "write.update", "write.merge")) {
            rules.put(command + ".mode", oneOf("merge-on-read", "copy-on-write").binding());
            rules.put(
                    command + ".isolation-level",
                    oneOf("serializable", "snapshot").binding());
            rules.put(command + ".distribution-mode", oneOf("none", "hash"));
        }
        rules.put("write.upsert.enabled", oneOf("false"));

        TableFolders.PROPERTIES.forEach(key -> rules.put(key, FOLDER));
        rules.put("write.object-storage.enabled", FLAG);
        rules.put("write.object-storage.partitioned-paths", FLAG);
        rules.put(
                "write.location-provider.impl", new Rule(value -> false, "no value here: set write.data.path", false));
        rules.put("write.target-file-size-bytes", BYTES);
        rules.put("write.format.default", oneOf("parquet", "avro", "orc"));

        rules.put("write.delete.format.default", oneOf("parquet"));
        rules.put("write.delete.granularity", oneOf("file"));
        rules.put("write.delete.parquet.compression-codec", PARQUET_CODEC);
        rules.put("write.delete.parquet.compression-level", ZSTD_LEVEL);

        rules.put("write.parquet.compression-codec", PARQUET_CODEC);
        rules.put("write.parquet.compression-level", ZSTD_LEVEL);
        rules.put("write.parquet.row-group-size-bytes", BYTES);
        rules.put("write.parquet.row-group-size-track-uncompressed", oneOf("true"));
        rules.put("write.parquet.page-size-bytes", FEW_BYTES);
        rules.put("write.parquet.page-row-limit", between(1, Integer.MAX_VALUE));
        rules.put("write.parquet.page-version", oneOf("v1", "v2"));
        rules.put("write.parquet.dict-size-bytes", FEW_BYTES);
        rules.put("write.parquet.dict-encoding-enabled.column.", FLAG);
        rules.put("write.parquet.stats-enabled.column.", FLAG);
        rules.put("write.parquet.shred-variants", oneOf("false"));
        rules.put("write.parquet.bloom-filter-enabled.column.", FLAG);
        rules.put("write.parquet.bloom-filter-fpp.column.", PROBABILITY);
        rules.put("write.parquet.bloom-filter-ndv.column.", between(1, Integer.MAX_VALUE));
        rules.put("write.parquet.bloom-filter-max-bytes", between(32, 128 << 20));
        rules.put("write.parquet.bloom-filter-adaptive-enabled", FLAG);

        rules.put("write.avro.compression-codec", AVRO_CODEC);
        rules.put("write.avro.compression-level", LEVEL);
        rules.put("write.orc.compression-codec", oneOf("zlib", "zstd", "snappy", "lz4", "lzo", "none"));
        rules.put("write.orc.compression-strategy", oneOf("speed", "compression"));
        rules.put("write.orc.stripe-size-bytes", BYTES);
        rules.put("write.orc.block-size-bytes", BYTES);
        rules.put("write.orc.vectorized.batch-size", between(1, 1 << 20));
        rules.put("write.orc.bloom.filter.columns", matching("(?s).*", "columns"));
        rules.put("write.orc.bloom.filter.fpp", PROBABILITY);

        rules.put("write.metadata.metrics.default", METRICS);
        rules.put("write.metadata.metrics.column.", METRICS);
        rules.put("write.metadata.metrics.max-inferred-column-defaults", COUNT);

        // Iceberg's library reads these itself when it commits, and fails on a value that it does not know.
        rules.put("write.metadata.compression-codec", oneOf("none", "gzip").binding());
        rules.put("write.metadata.previous-versions-max", COUNT.binding());
        rules.put("write.metadata.delete-after-commit.enabled", FLAG.binding());
        rules.put("write.manifest.compression-codec", AVRO_CODEC.binding());
        rules.put("write.manifest.compression-level", LEVEL.binding());
        rules.put("write.summary.partition-limit", COUNT.binding());
        rules.put("commit.manifest.target-size-bytes", BYTES.binding());
        rules.put("commit.manifest.min-count-to-merge", COUNT.binding());
        rules.put("commit.manifest-merge.enabled", FLAG.binding());
        return Map.copyOf(rules);
    }

    private static Rule oneOf(String... values) {
        List<String> choices = List.of(values);
        return new Rule(
                choices::contains, (values.length == 1 ? "only " : "one of ") + String.join(", ", choices), true);
    }

    private static Rule matching(String pattern, String expected) {
        return new Rule(value -> value.matches(pattern), expected, true);
    }

    private static Rule between(long least, long most) {
        return new Rule(
                value ->
                        value.matches("-?\\d{1,18}") && Long.parseLong(value) >= least && Long.parseLong(value) <= most,
                "a whole number from " + least + " to " + most,
                true);
    }

    private static boolean isNameMapping(String json) {
        try {
            return NameMappingParser.fromJson(json) != null;
        } catch (IllegalArgumentException | UncheckedIOException e) {
            return false;
        }
    }
}
