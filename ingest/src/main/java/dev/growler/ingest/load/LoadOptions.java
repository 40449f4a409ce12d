package dev.growler.ingest.load;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.formats.source.Envelope;
import dev.growler.formats.source.FileOptions;
import dev.growler.parser.ast.CopyInto;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Query;
import dev.growler.planner.define.TableSettings;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.statement.Arguments;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/**
 * What a load is to do, with every option checked against the others.
 *
 * @param properties what this write's files take in the place of the table's properties
 * @param summary what its snapshots' summaries are given
 */
record LoadOptions(
        Mode mode,
        boolean create,
        SchemaMode schemaMode,
        Optional<String> loadId,
        boolean force,
        boolean allowEmpty,
        boolean allowMissing,
        boolean refreshes,
        boolean isComplete,
        Merging merging,
        Shaping shaping,
        GivenTypes types,
        Optional<Rejecting> rejecting,
        FileOptions files,
        Optional<TopicReader.Request> topics,
        Map<String, String> properties,
        Map<String, String> summary) {

    enum Mode {
        APPEND,
        REPLACE,
        UPSERT,
        DELETE_INSERT,
        SCD2;

        boolean merges() {
            return updates() || this == DELETE_INSERT;
        }

        /** Whether a key keeps its stored values in the columns that the source lacks. */
        boolean updates() {
            return this == UPSERT || this == SCD2;
        }
    }

    enum SchemaMode {
        STRICT,
        MERGE,
        OVERWRITE,
        IGNORE
    }

    /**
     * How rows are matched.
     *
     * @param findsMovedKeys whether a key's stored row goes wherever it lies, and not only with its merge key
     * @param isLog whether the rows are changes in their order, so that a key may come again
     */
    record Merging(
            List<Identifier> primaryKey,
            List<Identifier> mergeKey,
            boolean findsMovedKeys,
            Optional<Sql> scope,
            List<Rank> order,
            Optional<Identifier> hardDelete,
            boolean isLog) {
        static final Merging NONE =
                new Merging(List.of(), List.of(), true, Optional.empty(), List.of(), Optional.empty(), false);

        boolean isByKeyAlone() {
            return mergeKey.isEmpty() && scope.isEmpty();
        }

        /** Whether the load leaves each of its keys in the table only once. */
        boolean keepsKeyUnique() {
            return findsMovedKeys && scope.isEmpty();
        }

        /** The columns that steer the merge, which a table need not store. */
        List<Identifier> controls() {
            return Stream.concat(order.stream().map(Rank::column), hardDelete.stream())
                    .toList();
        }
    }

    /** One term of {@code dedup_sort}. */
    record Rank(Identifier column, boolean descending, boolean nullsFirst) {}

    /**
     * How the source's rows become the table's.
     *
     * @param id the load's, for its column; it is made up if none is given
     * @param validAt the instant from which the rows are valid, if the table keeps each key's versions
     */
    record Shaping(
            Optional<Identifier> unwrap,
            Optional<String> flatten,
            Optional<OptionValues.SelectList> added,
            Optional<Identifier> idColumn,
            String id,
            Optional<Identifier> fileColumn,
            Optional<Sql> filter,
            Optional<Sql> validAt) {
        static final Shaping NONE = new Shaping(
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                "",
                Optional.empty(),
                Optional.empty(),
                Optional.empty());

        /** The folded names of the columns that the load fills itself. */
        List<String> labels() {
            return Names.fold(Stream.concat(
                            Stream.concat(idColumn.stream(), fileColumn.stream())
                                    .map(Identifier::text),
                            validAt.stream().flatMap(time -> Stream.of(VersionedWrite.FROM, VersionedWrite.TO)))
                    .toList());
        }

        /** The path of the field that is unwrapped, if any is. */
        List<String> envelope() {
            return unwrap.map(field -> List.of(field.text().split("\\.", -1))).orElse(List.of());
        }

        /** The path in the unwrapped row of a field of the source, unless it belongs to the envelope. */
        Optional<List<String>> inRow(List<String> source) {
            List<String> envelope = envelope();
            return source.size() > envelope.size()
                            && Names.fold(source.subList(0, envelope.size())).equals(Names.fold(envelope))
                    ? Optional.of(source.subList(envelope.size(), source.size()))
                    : Optional.empty();
        }
    }

    record Rejecting(Optional<Name> table, long most) {}

    private static final String SNAPSHOT_PREFIX = "snapshot.";
    private static final List<String> KNOWN = List.of("""
            mode create primary_key merge_key delete_by_primary_key destination_scope source_filter dedup_sort hard_delete \
            schema_mode load_id force load_id_column file_name_column add_columns types flatten maintain_order allow_empty \
            allow_missing on_error rejects_table max_rejects unwrap format delimiter header skip encoding date_format \
            decimal_separator null sheet compression compression_level row_group_size follow batch_rows batch_interval \
            quote escape comment refresh valid_at complete\
            """.split(" ", -1));
    private static final Pattern RANK =
            Pattern.compile("(.+?)(?:\\s+(ASC|DESC))?(?:\\s+NULLS\\s+(FIRST|LAST))?", Pattern.CASE_INSENSITIVE);

    /** The paths are those of the source, if that is no query. */
    static LoadOptions of(CopyInto copy, List<String> paths, LoadContext context) {
        var values = new OptionValues(
                "COPY INTO",
                copy.options(),
                KNOWN,
                key -> (key.startsWith(SNAPSHOT_PREFIX) && !key.equals(SNAPSHOT_PREFIX)) || TopicOptions.isSetting(key),
                context);
        Mode mode = choice(values, "mode", Mode.class).orElse(Mode.APPEND);
        SchemaMode schemaMode = choice(values, "schema_mode", SchemaMode.class).orElse(SchemaMode.STRICT);
        if (schemaMode == SchemaMode.OVERWRITE && mode != Mode.REPLACE) {
            throw values.invalid("schema_mode", "can be 'overwrite' only with mode = 'replace'");
        }
        if (copy.source() instanceof Query) {
            values.refuse(
                    "to files",
                    "format",
                    "delimiter",
                    "quote",
                    "escape",
                    "comment",
                    "header",
                    "skip",
                    "skip_empty_rows",
                    "encoding",
                    "date_format",
                    "decimal_separator",
                    "null",
                    "sheet",
                    "file_name_column");
        }
        Optional<TopicReader.Request> topics = TopicOptions.of(paths, values);
        if (copy.source() instanceof Query || topics.isPresent()) {
            values.refuse("to files", "allow_missing");
        }
        Optional<String> loadId = values.text("load_id");
        if (loadId.filter(String::isBlank).isPresent()) {
            throw values.invalid("load_id", "cannot be empty");
        }
        return new LoadOptions(
                mode,
                values.flag("create").orElse(true),
                schemaMode,
                loadId,
                values.flag("force").orElse(false),
                values.flag("allow_empty").orElse(false),
                values.flag("allow_missing").orElse(false),
                values.flag("refresh").orElse(false),
                isComplete(mode, topics.isPresent(), values),
                merging(mode, topics.isPresent(), values),
                shaping(loadId, mode, values),
                GivenTypes.of(values, topics.isPresent() || copy.destination() instanceof CopyInto.Routed, context),
                rejecting(values),
                files(values),
                topics,
                properties(values),
                summary(loadId, values));
    }

    /** Starts to name a source's keys for a table, or for a new one. The route is the column that names the tables. */
    KeyNames keyNames(Optional<TableMetadata> table, Optional<Identifier> route) {
        var spelled = new HashSet<>(shaping.envelope());
        Stream.of(
                        merging.primaryKey(),
                        merging.mergeKey(),
                        merging.controls(),
                        route.stream().toList())
                .flatMap(List::stream)
                .forEach(column -> spelled.add(column.text()));
        types.columns().forEach(column -> spelled.add(column.name().text()));
        return new KeyNames(shaping, spelled, table, schemaMode == SchemaMode.MERGE);
    }

    /** For the rows that this load has rejected. */
    LoadOptions forRejects() {
        return new LoadOptions(
                Mode.APPEND,
                true,
                SchemaMode.MERGE,
                Optional.empty(),
                false,
                true,
                false,
                false,
                false,
                Merging.NONE,
                Shaping.NONE,
                GivenTypes.NONE,
                Optional.empty(),
                files,
                Optional.empty(),
                Map.of(),
                summary);
    }

    private static Merging merging(Mode mode, boolean isLog, OptionValues values) {
        if (!mode.merges()) {
            values.refuse(
                    "with mode = 'upsert', 'delete-insert' or 'scd2'", "primary_key", "dedup_sort", "hard_delete");
        }
        if (mode != Mode.DELETE_INSERT) {
            values.refuse("with mode = 'delete-insert'", "merge_key", "destination_scope", "delete_by_primary_key");
        }
        var merging = new Merging(
                values.names("primary_key"),
                values.names("merge_key"),
                values.flag("delete_by_primary_key").orElse(true),
                values.condition("destination_scope"),
                values.items("dedup_sort").stream()
                        .map(item -> rank(item, values))
                        .toList(),
                values.name("hard_delete"),
                isLog);
        if (mode == Mode.SCD2
                && merging.primaryKey().stream()
                        .anyMatch(column -> Names.match(column.text(), VersionedWrite.FROM)
                                || Names.match(column.text(), VersionedWrite.TO))) {
            throw values.invalid(
                    "primary_key",
                    "names what a row's versions share, so it cannot include %s or %s"
                            .formatted(VersionedWrite.FROM, VersionedWrite.TO));
        }
        if (!merging.findsMovedKeys() && merging.isByKeyAlone()) {
            throw values.invalid(
                    "delete_by_primary_key", "can be false only with a merge_key, or nothing would be deleted");
        }
        return merging;
    }

    private static boolean isComplete(Mode mode, boolean isLog, OptionValues values) {
        if (mode != Mode.SCD2) {
            values.refuse("with mode = 'scd2'", "valid_at", "complete");
        } else if (isLog) {
            throw values.invalid(
                    "mode",
                    "cannot be 'scd2' for a topic, as its history would depend on how the messages fall into batches");
        }
        boolean isComplete = values.flag("complete").orElse(false);
        if (isComplete && rejecting(values).isPresent()) {
            throw values.invalid(
                    "complete", "does not go with on_error = 'reject', as a rejected row's key would count as absent");
        }
        return isComplete;
    }

    private static Rank rank(String item, OptionValues values) {
        Matcher parts = RANK.matcher(item);
        if (!parts.matches()) {
            throw values.invalid("dedup_sort", "takes columns with their directions, as in 'lsn DESC'");
        }
        return new Rank(
                values.identifier(parts.group(1), "dedup_sort"),
                "DESC".equalsIgnoreCase(parts.group(2)),
                "FIRST".equalsIgnoreCase(parts.group(3)));
    }

    private static Shaping shaping(Optional<String> loadId, Mode mode, OptionValues values) {
        if (values.text("flatten")
                .filter(separator -> Set.of("", "true", "false").contains(separator))
                .isPresent()) {
            throw values.invalid("flatten", "takes what is to stand between a column's name and a field's, as in '__'");
        }
        return new Shaping(
                values.name("unwrap"),
                values.text("flatten"),
                values.selectList("add_columns"),
                values.name("load_id_column"),
                loadId.orElseGet(() -> UUID.randomUUID().toString()),
                values.name("file_name_column"),
                values.condition("source_filter"),
                mode == Mode.SCD2 ? Optional.of(values.instant("valid_at")) : Optional.empty());
    }

    private static Optional<Rejecting> rejecting(OptionValues values) {
        if (values.choice("on_error", List.of("abort", "reject"))
                .orElse("abort")
                .equals("abort")) {
            values.refuse("with on_error = 'reject'", "rejects_table", "max_rejects");
            return Optional.empty();
        }
        return Optional.of(new Rejecting(
                values.text("rejects_table").map(text -> Arguments.tableName(text, values.offset("rejects_table"))),
                values.count("max_rejects", 0).orElse(Long.MAX_VALUE)));
    }

    private static FileOptions files(OptionValues values) {
        return new FileOptions(
                new Envelope(values.path("unwrap"), values.words("add_columns", "source_filter")),
                values.text("format"),
                values.text("delimiter"),
                values.text("quote"),
                values.text("escape"),
                values.text("comment"),
                values.flag("header"),
                values.count("skip", 0),
                values.flag("skip_empty_rows"),
                values.text("encoding"),
                values.text("date_format"),
                values.text("decimal_separator"),
                values.texts("null"),
                values.text("sheet"));
    }

    private static Map<String, String> properties(OptionValues values) {
        var properties = new HashMap<String, String>();
        values.choice("compression", List.of("zstd", "snappy", "gzip", "lz4", "brotli", "uncompressed"))
                .ifPresent(codec -> properties.put(TableProperties.PARQUET_COMPRESSION, codec));
        if (!properties
                .getOrDefault(TableProperties.PARQUET_COMPRESSION, "zstd")
                .equals("zstd")) {
            values.refuse("to zstd", "compression_level");
        }
        values.count("compression_level", 1)
                .ifPresent(level -> properties.put(TableProperties.PARQUET_COMPRESSION_LEVEL, level.toString()));
        values.count("row_group_size", 1).ifPresent(rows -> properties.put(WriteLayout.GROUP_ROWS, rows.toString()));
        if (values.flag("maintain_order").orElse(true)) {
            properties.put(WriteLayout.KEEP_ORDER, "true");
        }
        return properties;
    }

    private static Map<String, String> summary(Optional<String> loadId, OptionValues values) {
        var summary = new HashMap<String, String>();
        loadId.ifPresent(id -> summary.put("growler.load-id", id));
        values.keys().stream().filter(key -> key.startsWith(SNAPSHOT_PREFIX)).forEach(key -> {
            String property = key.substring(SNAPSHOT_PREFIX.length());
            TableSettings.checkSnapshotProperty(property, values.offset(key));
            summary.put(property, values.text(key).orElseThrow());
        });
        return summary;
    }

    private static <E extends Enum<E>> Optional<E> choice(OptionValues values, String key, Class<E> kind) {
        List<String> words = Arrays.stream(kind.getEnumConstants())
                .map(value -> Names.fold(value.name()).replace('_', '-'))
                .toList();
        return values.choice(key, words).map(word -> kind.getEnumConstants()[words.indexOf(word)]);
    }
}
