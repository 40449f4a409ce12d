package dev.growler.planner.adopt;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.Locations;
import dev.growler.catalog.table.TableVersion;
import dev.growler.catalog.types.CutBounds;
import dev.growler.catalog.types.DuckTransforms;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.DuckValues;
import dev.growler.catalog.types.TransformKind;
import dev.growler.common.Sql;
import dev.growler.planner.statement.PlanContext;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Reads files with one schema in full, to check their rows and learn their partitions and metrics. Their footers will
 * not do: writers leave out the bounds of some row groups, and differ on NaN.
 */
final class FileStatistics {
    private final List<OfferedFile> files;
    private final ColumnMatch columns;
    private final TableMetadata table;
    private final MetricsConfig config;
    private final List<Sql> aggregates = new ArrayList<>();

    /** Each takes its own aggregates from a file's row of them. */
    private final List<Consumer<Findings>> readers = new ArrayList<>();

    private FileStatistics(List<OfferedFile> files, ColumnMatch columns, TableVersion table) {
        this.files = files;
        this.columns = columns;
        this.table = table.metadata();
        this.config = MetricsConfig.forTable(table.history());
    }

    /** Files without rows are left out. */
    static List<DataFile> of(List<OfferedFile> files, ColumnMatch columns, TableVersion table, PlanContext context) {
        if (table.metadata().spec().fields().stream()
                .anyMatch(field -> TransformKind.of(field.transform()) == TransformKind.BUCKET)) {
            context.analyzer().defineHashFunctions();
        }
        var statistics = new FileStatistics(files, columns, table);
        columns.violations().forEach(statistics::forbid);
        IntStream.range(0, table.metadata().spec().fields().size()).forEach(statistics::findPartition);
        columns.values().forEach(statistics::measure);
        return context.lookup().rows(statistics.query()).stream()
                .map(statistics::describe)
                .toList();
    }

    private Sql query() {
        return Sql.of(
                "SELECT ? FROM read_parquet(?, hive_partitioning = false, can_have_nan = true) AS files(?) GROUP BY file_index ORDER BY file_index ASC",
                Sql.list(Stream.concat(Stream.of(Sql.of("file_index, count(*)")), aggregates.stream())
                        .toList()),
                OfferedFile.list(files),
                Sql.list(columns.aliases()));
    }

    /** Adds an aggregate to the query, and gives the way to its value. */
    private Function<Findings, @Nullable String> ask(Sql aggregate) {
        int column = aggregates.size() + 2;
        aggregates.add(aggregate);
        return findings -> findings.row.get(column);
    }

    private Function<Findings, Long> count(Sql condition) {
        return ask(Sql.of("count(*) FILTER (WHERE ?)", condition)).andThen(Long::valueOf);
    }

    private void forbid(ColumnMatch.Violation violation) {
        Function<Findings, Long> offenders = count(violation.condition());
        readers.add(findings -> {
            if (offenders.apply(findings) > 0) {
                throw findings.file.refusal(violation.reason());
            }
        });
    }

    private void findPartition(int position) {
        PartitionField field = table.spec().fields().get(position);
        if (field.transform().isVoid()) {
            return;
        }
        Types.NestedField source = table.schema().findField(field.sourceId());
        Type type = table.spec().partitionType().fields().get(position).type();
        Sql key = DuckValues.encode(type, DuckTransforms.apply(field.transform(), source.type(), valueOf(source)));
        var least = ask(Sql.of("min(?)", key));
        var greatest = ask(Sql.of("max(?)", key));
        var nulls = count(Sql.of("? IS NULL", key));
        readers.add(findings -> {
            String value = least.apply(findings);
            if (value != null && (!value.equals(greatest.apply(findings)) || nulls.apply(findings) > 0)) {
                throw findings.file.refusal(
                        "its rows lie in more than one partition of %s. Copy them with INSERT instead"
                                .formatted(field.name()));
            }
            if (value == null && source.isRequired() && table.schema().columns().contains(source)) {
                throw findings.file.refusal("its folder makes " + source.name() + " NULL, which is NOT NULL");
            }
            findings.partition.set(position, value == null ? null : DuckValues.decode(type, value));
        });
    }

    private Sql valueOf(Types.NestedField source) {
        Sql stored = columns.values().get(source.fieldId());
        if (stored != null) {
            return stored;
        }
        if (table.schema().columns().contains(source) && files.get(0).hasFolder(source.name())) {
            Sql texts = Sql.list(files, file -> file.value(source.name()));
            return DuckTypes.cast(Sql.of("[?][CAST(file_index AS BIGINT) + 1]", texts), source.type())
                    .blame("the folders of " + source.name());
        }
        throw files.get(0)
                .refusal("it has neither a column nor a folder for %s, by which the table is partitioned"
                        .formatted(source.name()));
    }

    private void measure(int id, Sql value) {
        MetricsModes.MetricsMode mode = config.columnMode(id);
        if (mode instanceof MetricsModes.None) {
            return;
        }
        Type type = table.schema().findType(id);
        var nulls = count(Sql.of("? IS NULL", value));
        readers.add(findings -> {
            findings.values.put(id, findings.rows);
            findings.nulls.put(id, nulls.apply(findings));
        });
        Sql ordered = value;
        if (DuckTypes.isFloating(type)) {
            var nans = count(Sql.of("isnan(?)", value));
            readers.add(findings -> findings.nans.put(id, nans.apply(findings)));
            ordered = Sql.of("CASE WHEN NOT isnan(?) THEN ? END", value, value);
        } else if (type.typeId() == Type.TypeID.STRING) {
            // As bytes, whatever the connection's collation.
            ordered = Sql.of("encode(?)", value);
        }
        // Engines disagree on the order of UUIDs.
        if (mode.hasBounds() && type.typeId() != Type.TypeID.UUID) {
            var least = ask(DuckValues.encode(type, Sql.of("min(?)", ordered)));
            var greatest = ask(DuckValues.encode(type, Sql.of("max(?)", ordered)));
            readers.add(findings -> {
                Optional.ofNullable(least.apply(findings))
                        .flatMap(text -> CutBounds.lower(type, DuckValues.decode(type, text), mode))
                        .ifPresent(bound -> findings.lower.put(id, Conversions.toByteBuffer(type, bound)));
                Optional.ofNullable(greatest.apply(findings))
                        .flatMap(text -> CutBounds.upper(type, DuckValues.decode(type, text), mode))
                        .ifPresent(bound -> findings.upper.put(id, Conversions.toByteBuffer(type, bound)));
            });
        }
    }

    private DataFile describe(List<@Nullable String> row) {
        var findings = new Findings(row);
        readers.forEach(reader -> reader.accept(findings));
        return DataFiles.builder(table.spec())
                .withPath(Locations.absolute(findings.file.location()))
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(findings.file.path().toFile().length())
                .withPartition(findings.partition)
                .withMetrics(new Metrics(
                        findings.rows,
                        null,
                        findings.values,
                        findings.nulls,
                        findings.nans,
                        findings.lower,
                        findings.upper))
                .build();
    }

    /** What has been learnt of one file. */
    private final class Findings {
        final List<@Nullable String> row;
        final OfferedFile file;
        final long rows;
        final PartitionData partition = new PartitionData(table.spec().partitionType());
        final Map<Integer, Long> values = new HashMap<>();
        final Map<Integer, Long> nulls = new HashMap<>();
        final Map<Integer, Long> nans = new HashMap<>();
        final Map<Integer, ByteBuffer> lower = new HashMap<>();
        final Map<Integer, ByteBuffer> upper = new HashMap<>();

        Findings(List<@Nullable String> row) {
            this.row = row;
            this.file = files.get(Integer.parseInt(requireNonNull(row.get(0))));
            this.rows = Long.parseLong(requireNonNull(row.get(1)));
        }
    }
}
