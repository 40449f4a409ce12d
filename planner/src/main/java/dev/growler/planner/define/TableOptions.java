package dev.growler.planner.define;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.catalog.storage.TableFolders;
import dev.growler.catalog.table.PropertyRules;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sizes;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.Property;
import dev.growler.parser.ast.SortKey;
import dev.growler.parser.ast.TransformCall;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.layout.NearMisses;
import dev.growler.planner.statement.PlanContext;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.JsonUtil;

/**
 * What the list after WITH or TBLPROPERTIES says of a table. Beside Iceberg's properties it may hold the options of
 * Trino and Athena, which are put into Iceberg's terms here and are not stored under their own names.
 */
public final class TableOptions {
    public static final String EXTRA = "extra_properties";

    /** A property of Iceberg's, with the item of the list that asks for it. */
    private record Setting(String value, Property source, boolean forOtherEngines) {}

    /** The options that are a property of Iceberg's under another name. */
    private static final Map<String, String> SYNONYMS = Map.ofEntries(
            Map.entry("format", TableProperties.DEFAULT_FILE_FORMAT),
            Map.entry("format_version", TableProperties.FORMAT_VERSION),
            Map.entry("data_location", TableProperties.WRITE_DATA_LOCATION),
            Map.entry("object_store_layout_enabled", TableProperties.OBJECT_STORE_ENABLED),
            Map.entry("target_max_file_size", TableProperties.WRITE_TARGET_FILE_SIZE_BYTES),
            Map.entry("write_target_data_file_size_bytes", TableProperties.WRITE_TARGET_FILE_SIZE_BYTES),
            Map.entry("parquet_writer_row_group_size", TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES),
            Map.entry("orc_bloom_filter_columns", TableProperties.ORC_BLOOM_FILTER_COLUMNS),
            Map.entry("orc_bloom_filter_fpp", TableProperties.ORC_BLOOM_FILTER_FPP),
            Map.entry("delete_after_commit_enabled", TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED),
            Map.entry("max_previous_versions", TableProperties.METADATA_PREVIOUS_VERSIONS_MAX),
            Map.entry("vacuum_max_metadata_files_to_keep", TableProperties.METADATA_PREVIOUS_VERSIONS_MAX),
            Map.entry("vacuum_max_snapshot_age_seconds", TableProperties.MAX_SNAPSHOT_AGE_MS),
            Map.entry("vacuum_min_snapshots_to_keep", TableProperties.MIN_SNAPSHOTS_TO_KEEP));

    /** The options that take more than a new name. */
    private static final Set<String> OTHERS = Set.of(
            "partitioning",
            "sorted_by",
            "location",
            "table_type",
            "is_external",
            "compression_codec",
            "write_compression",
            "parquet_compression",
            "orc_compression",
            "compression_level",
            "parquet_bloom_filter_columns",
            EXTRA);

    /** The options that are refused, and what to write instead. */
    private static final Map<String, String> REFUSED = Map.ofEntries(
            Map.entry("partitioned_by", "write partitioning"),
            Map.entry("partition_by", "write partitioning"),
            Map.entry("partition_columns", "write partitioning"),
            Map.entry("sort_by", "write sorted_by"),
            Map.entry("bucketed_by", "write partitioning = ARRAY['bucket(column, 16)']"),
            Map.entry("bucket_count", "write partitioning = ARRAY['bucket(column, 16)']"),
            Map.entry("external_location", "write location"),
            Map.entry("field_delimiter", "an Iceberg table has no text files"),
            Map.entry("write_data_path_enabled", "write data_location"),
            Map.entry(
                    "max_commit_retry",
                    "to store it for other engines, put commit.retry.num-retries in extra_properties"),
            Map.entry("sort-order", "write SORTED BY"),
            Map.entry("identifier-fields", "write PRIMARY KEY"),
            Map.entry("optimize_rewrite_data_file_threshold", "give min-input-files to rewrite_data_files"),
            Map.entry("optimize_rewrite_delete_file_threshold", "give delete-file-threshold to rewrite_data_files"),
            Map.entry("optimize_rewrite_min_data_file_size_bytes", "give min-file-size-bytes to rewrite_data_files"),
            Map.entry("optimize_rewrite_max_data_file_size_bytes", "give max-file-size-bytes to rewrite_data_files"));

    private static final List<String> KNOWN_NAMES = Stream.of(
                    SYNONYMS.keySet(), OTHERS, REFUSED.keySet(), PropertyRules.names())
            .flatMap(Set::stream)
            .toList();

    /** The start of a value that can only be a place: a root, a dot or two, a scheme or a drive. */
    private static final Pattern PLACE = Pattern.compile("(\\.{0,2}|[a-zA-Z][\\w+.-]*:)[/\\\\]");

    private final PlanContext context;
    private final Map<String, String> inherited;
    private final Map<String, Setting> settings = new LinkedHashMap<>();
    private final Map<String, Property> clauses = new HashMap<>();

    private TableOptions(Map<String, String> inherited, PlanContext context) {
        this.inherited = inherited;
        this.context = context;
    }

    /** Reads and checks a list. The inherited properties are those that the table has unless the list changes them. */
    static TableOptions of(List<Property> items, Map<String, String> inherited, PlanContext context) {
        var options = new TableOptions(inherited, context);
        // What an option on compression means depends on the format, wherever that stands in the list.
        items.stream()
                .sorted(Comparator.comparing(item -> name(item).contains("compression")))
                .forEach(item -> at(item, () -> options.read(item)));
        Map<String, String> all = options.withInherited();
        options.settings.forEach((key, setting) -> at(setting.source(), () -> {
            TableSettings.checkNotOurs(key);
            if (!setting.forOtherEngines() || !PropertyRules.onlyTunes(key)) {
                TableSettings.check(key, all);
            }
        }));
        return options;
    }

    public static boolean isOption(String key) {
        String name = Names.fold(key);
        return SYNONYMS.containsKey(name) || OTHERS.contains(name) || REFUSED.containsKey(name);
    }

    /** The option or standard property that a key resembles, if it is neither itself. */
    public static Optional<String> resembled(String key) {
        if (isOption(key) || PropertyRules.isAboutWriting(key)) {
            return Optional.empty();
        }
        return NearMisses.of(key, KNOWN_NAMES)
                .or(() -> Optional.of(Names.fold(key).strip()).filter(PropertyRules::isAboutWriting));
    }

    /** Refuses a key that would be stored without effect, though it looks like one that has some. */
    private static void checkSpelling(String key) {
        resembled(key).ifPresent(meant -> {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "The property '%s' would have no effect. If you mean %s, %s. %s"
                            .formatted(key, meant, REFUSED.getOrDefault(meant, "spell it so"), howToStore(key)));
        });
    }

    /** The advice for a property of the user's own whose name is taken, or nearly so. */
    private static String howToStore(String key) {
        return "To store a property of your own under this name, write %s = MAP {%s: 'value'}"
                .formatted(EXTRA, Sql.string(key).text());
    }

    /** The property that an option stands for, if there is just one. */
    public static Optional<String> synonym(String key) {
        return Optional.ofNullable(SYNONYMS.get(Names.fold(key)));
    }

    /** Refuses a bare word that names none of the known options, as it may be a misspelt one. */
    static void checkKnown(Property item, Collection<String> known) {
        if (item.option() && !known.contains(name(item))) {
            throw new GrowlerException(
                            SqlState.INVALID_ARGUMENT,
                            "There is no option %s. To store a property of your own, put its name in single quotes%s"
                                    .formatted(item.key().text(), Names.suggestion(name(item), known)))
                    .at(item.key().offset());
        }
    }

    /** The properties to store. */
    Map<String, String> properties() {
        var properties = new LinkedHashMap<String, String>();
        settings.forEach((key, setting) -> properties.put(key, setting.value()));
        return TableFolders.madeAbsolute(properties);
    }

    Optional<List<TransformCall>> partitioning() {
        return terms("partitioning", StatementParser::parsePartitionField, TransformCall::at);
    }

    Optional<List<SortKey>> sortOrder() {
        return terms("sorted_by", StatementParser::parseSortKey, SortKey::at);
    }

    Optional<Span> location() {
        return Optional.ofNullable(clauses.get("location")).map(Property::value);
    }

    /** Refuses a property about a column that the table lacks. */
    void checkColumns(Schema schema) {
        settings.forEach((key, setting) -> {
            Stream<String> columns = key.equals(TableProperties.ORC_BLOOM_FILTER_COLUMNS)
                    ? Stream.of(setting.value().split(",", -1))
                            .map(String::strip)
                            .filter(name -> !name.isEmpty())
                    : PropertyRules.column(key).stream();
            columns.filter(name -> !setting.forOtherEngines() && schema.findField(name) == null)
                    .findFirst()
                    .ifPresent(name -> {
                        throw new GrowlerException(
                                        SqlState.UNKNOWN_COLUMN,
                                        "Cannot set %s: the table has no column %s%s"
                                                .formatted(
                                                        key,
                                                        name,
                                                        Names.suggestion(
                                                                name,
                                                                schema.idToName()
                                                                        .values())))
                                .at(setting.source().key().offset());
                    });
        });
    }

    private void read(Property item) {
        String name = name(item);
        if (REFUSED.containsKey(name)) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED, "The option %s is not supported: %s".formatted(name, REFUSED.get(name)));
        }
        if (name.equals("location") || name.equals("data_location")) {
            checkIsPlace(item);
        }
        switch (name) {
            case "partitioning", "sorted_by", "location" -> {
                if (clauses.put(name, item) != null) {
                    throw givenTwice(name);
                }
            }
            case "table_type" -> require(item, "iceberg");
            case "is_external" -> require(item, "false");
            case "compression_codec", "write_compression" -> setCodec(format(), item);
            case "parquet_compression" -> setCodec("parquet", item);
            case "orc_compression" -> setCodec("orc", item);
            case "compression_level" -> set("write." + format() + ".compression-level", text(item), item);
            case "parquet_bloom_filter_columns" ->
                list(item)
                        .forEach(column ->
                                set(TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX + column, "true", item));
            case EXTRA ->
                context.constantMap(item.value()).forEach((key, value) -> put(key, new Setting(value, item, true)));
            default -> {
                checkKnown(
                        item,
                        Stream.concat(SYNONYMS.keySet().stream(), OTHERS.stream())
                                .toList());
                checkSpelling(item.key().text());
                set(SYNONYMS.getOrDefault(name, item.key().text()), value(item), item);
            }
        }
    }

    /** Refuses a value such as Berlin, which may describe the table and is then no folder to put it in. */
    private void checkIsPlace(Property item) {
        if (!PLACE.matcher(text(item)).lookingAt()) {
            throw invalid(
                    item,
                    "an absolute path, an address, or a path that starts with ./, since it says where the table's files go. "
                            + howToStore(item.key().text()));
        }
    }

    /** The value as Iceberg's property has it. */
    private String value(Property item) {
        return switch (name(item)) {
            // Spark prints the format as iceberg/parquet.
            case "format" -> Names.fold(text(item)).replaceFirst("^iceberg/", "");
            case "orc_bloom_filter_columns" -> String.join(",", list(item));
            case "target_max_file_size", "parquet_writer_row_group_size" ->
                String.valueOf(Sizes.parse(text(item)).orElseThrow(() -> invalid(item, "a size such as 128MB")));
            case "vacuum_max_snapshot_age_seconds" -> {
                String seconds = text(item);
                if (!seconds.matches("\\d{1,15}")) {
                    throw invalid(item, "a whole number of seconds");
                }
                yield String.valueOf(Duration.ofSeconds(Long.parseLong(seconds)).toMillis());
            }
            default -> text(item);
        };
    }

    private void setCodec(String format, Property item) {
        String codec = Names.fold(text(item));
        boolean isOrc = format.equals("orc");
        String spelt = switch (codec) {
            case "none", "uncompressed" -> isOrc ? "none" : "uncompressed";
            case "gzip", "zlib", "deflate" -> isOrc ? "zlib" : "gzip";
            default -> codec;
        };
        set("write." + format + ".compression-codec", spelt, item);
    }

    private String format() {
        return Names.fold(withInherited()
                .getOrDefault(TableProperties.DEFAULT_FILE_FORMAT, TableProperties.DEFAULT_FILE_FORMAT_DEFAULT));
    }

    private void require(Property item, String only) {
        if (!Names.match(text(item), only)) {
            throw invalid(item, "only " + only);
        }
    }

    private void set(String key, String value, Property source) {
        put(key, new Setting(value, source, false));
    }

    private void put(String key, Setting setting) {
        if (settings.put(key, setting) != null) {
            throw givenTwice(key);
        }
    }

    private Map<String, String> withInherited() {
        var all = new HashMap<>(inherited);
        settings.forEach((key, setting) -> all.put(key, setting.value()));
        return all;
    }

    /** Each text of the list is one term. As the list may be computed, errors point at the whole of it. */
    private <T> Optional<List<T>> terms(String option, Function<Span, T> parser, BiFunction<T, Integer, T> placed) {
        return Optional.ofNullable(clauses.get(option))
                .map(item -> list(item).stream()
                        .map(text -> {
                            try {
                                return placed.apply(
                                        parser.apply(new Span(text, 0)),
                                        item.value().offset());
                            } catch (GrowlerException e) {
                                throw new GrowlerException(
                                                e.state(),
                                                "Cannot read '%s' in %s. %s".formatted(text, option, e.getMessage()),
                                                e)
                                        .at(item.value().offset());
                            }
                        })
                        .toList());
    }

    private String text(Property item) {
        return context.constant(item.value());
    }

    private List<String> list(Property item) {
        JsonNode list = JsonUtil.parse(
                context.constant(item.value(), value -> Sql.of("CAST(to_json(?) AS VARCHAR)", value)), node -> node);
        if (!list.isArray() || !list.valueStream().allMatch(JsonNode::isTextual)) {
            throw invalid(item, "a list of texts, as in ARRAY['a', 'b']");
        }
        return list.valueStream().map(JsonNode::asText).toList();
    }

    private static String name(Property item) {
        return Names.fold(item.key().text());
    }

    private static void at(Property item, Runnable step) {
        try {
            step.run();
        } catch (GrowlerException e) {
            throw e.at(item.key().offset());
        }
    }

    static GrowlerException givenTwice(String what) {
        return new GrowlerException(SqlState.INVALID_ARGUMENT, "The statement gives " + what + " twice");
    }

    private static GrowlerException invalid(Property item, String expected) {
        return new GrowlerException(SqlState.INVALID_ARGUMENT, "The option %s takes %s".formatted(name(item), expected))
                .at(item.value().offset());
    }
}
