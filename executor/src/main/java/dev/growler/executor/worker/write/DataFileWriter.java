package dev.growler.executor.worker.write;

import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.storage.StagingFolder;
import dev.growler.catalog.types.TransformKind;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.Transcoder;
import dev.growler.planner.plan.WriteLayout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Writes rows as a table's data files: partitioned, sorted and bounded in size, in one pass of DuckDB's. */
public final class DataFileWriter {
    /** DuckDB's own limit. */
    private static final long USUAL_GROUP_ROWS = 122_880;

    private static final long LEAST_GROUP_BYTES = 1 << 20;

    private final WriteLayout layout;
    private final FileIO io;
    private final Workspace workspace;
    private final PartitionKeys keys;
    private final FileLocations locations;
    private final MetricsConfig metrics;
    private final FileFormat format;
    private final boolean transcodes;

    public DataFileWriter(WriteLayout layout, FileIO io, Workspace workspace) {
        this.format = FileFormat.fromString(layout.properties()
                .getOrDefault(TableProperties.DEFAULT_FILE_FORMAT, TableProperties.DEFAULT_FILE_FORMAT_DEFAULT));
        this.transcodes = needsTranscoding(layout, format);
        this.layout = transcodes ? withJavaCodec(layout) : layout;
        this.io = io;
        this.workspace = workspace;
        this.keys = new PartitionKeys(layout);
        this.locations = new FileLocations(layout);
        this.metrics = MetricsConfig.from(layout.properties(), layout.schema(), layout.order());
    }

    /** The query gives the layout's columns, in order and in their types. */
    public List<DataFile> write(Sql rows) {
        Stream<Transform<?, ?>> transforms = Stream.concat(
                layout.spec().fields().stream().map(PartitionField::transform),
                layout.order().fields().stream().map(SortField::transform));
        if (transforms.anyMatch(transform -> TransformKind.of(transform) == TransformKind.BUCKET)) {
            workspace.requireHashFunctions();
        }
        if (!keys.names().isEmpty() || layout.order().isSorted()) {
            workspace.expectPartitions(layout.order().isSorted());
        }

        try (var staging =
                StagingFolder.create(io, layout.location(), workspace.duck().scratch())) {
            List<CopiedFile> files = layout.keepsOrder()
                    ? new OrderedCopy(layout, staging.path(), workspace.duck()).copy(keys.addTo(rows), keys.names())
                    : new PartitionedCopy(layout, options(), staging.path(), workspace).copy(rows);
            return files.stream().map(file -> publish(file, staging)).toList();
        }
    }

    private List<Sql> options() {
        var options = new ArrayList<>(CopyOptions.forData(layout));
        if (!keys.names().isEmpty()) {
            options.add(CopyOptions.partitionedBy(keys.names()));
        }
        if (layout.order().isSorted()) {
            options.add(Sql.of("ORDER_BY (?)", Sql.list(layout.order().fields(), this::sortKey)));
        }
        return options;
    }

    private Sql sortKey(SortField field) {
        Sql value = PartitionKeys.transformed(layout.schema(), field.transform(), field.sourceId());
        Type type = field.transform().getResultType(layout.schema().findType(field.sourceId()));
        List<Sql> parts = switch (type.typeId()) {
            // As bytes, text is safe from any collation.
            case STRING -> List.of(Sql.of("encode(?)", value));
            // DuckDB holds the two zeros equal, and Iceberg puts the negative one first.
            case FLOAT, DOUBLE -> List.of(value, Sql.of("(? <> 0 OR NOT signbit(?))", value, value));
            default -> List.of(value);
        };
        return Sql.list(
                parts,
                part -> Sql.of(
                        "? ? NULLS ?",
                        part,
                        field.direction() == SortDirection.ASC ? Sql.of("ASC") : Sql.of("DESC"),
                        field.nullOrder() == NullOrder.NULLS_FIRST ? Sql.of("FIRST") : Sql.of("LAST")));
    }

    private DataFile publish(CopiedFile file, StagingFolder staging) {
        workspace.duck().checkCancelled();
        StructLike partition = keys.partitionOf(file, workspace.duck());
        String location = locations.next(layout.spec(), partition, format.addExtension(""));
        Path finished =
                transcodes ? file.path().resolveSibling(file.path().getFileName() + ".transcoded") : file.path();
        List<Long> splits = transcodes ? transcode(file, finished) : file.splitOffsets(workspace.duck());
        long size = finished.toFile().length();
        staging.publish(finished, location);
        return DataFiles.builder(layout.spec())
                .withPath(location)
                .withFormat(format)
                .withPartition(partition)
                .withFileSizeInBytes(size)
                .withSplitOffsets(splits)
                .withMetrics(FileMetrics.of(file, layout.schema(), metrics))
                .withSortOrder(layout.order())
                .build();
    }

    private static boolean needsTranscoding(WriteLayout layout, FileFormat format) {
        return format != FileFormat.PARQUET
                || TypeUtil.find(
                                layout.schema(),
                                type -> type.typeId() == Type.TypeID.FIXED || type.typeId() == Type.TypeID.UNKNOWN)
                        != null
                || layout.needsIcebergsWriter();
    }

    /** Parquet's Java library has no brotli, and by lz4 it means an older framing than DuckDB does. */
    private static WriteLayout withJavaCodec(WriteLayout layout) {
        return switch (Names.fold(layout.properties().getOrDefault(TableProperties.PARQUET_COMPRESSION, ""))) {
            case "brotli" -> layout.with(Map.of(TableProperties.PARQUET_COMPRESSION, "zstd"));
            case "lz4" -> layout.with(Map.of(TableProperties.PARQUET_COMPRESSION, "lz4_raw"));
            default -> layout;
        };
    }

    /** Gives the split offsets of the new file, if its format has any. */
    private @Nullable List<Long> transcode(CopiedFile file, Path finished) {
        // Iceberg's writer has no limit on a group's rows, and one large group would be read by one thread.
        long groupRows = PropertyUtil.propertyAsLong(layout.properties(), WriteLayout.GROUP_ROWS, USUAL_GROUP_ROWS);
        var properties = new HashMap<>(layout.properties());
        if (file.rows() > groupRows) {
            properties.putIfAbsent(
                    TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                    String.valueOf(Math.max(LEAST_GROUP_BYTES, file.bytes() / (file.rows() / groupRows))));
        }

        try {
            return Transcoder.fromParquet(file.path(), format, layout.schema(), properties, finished, workspace.duck());
        } catch (IOException e) {
            throw Disk.failure("write", finished, e);
        }
    }
}
