package dev.growler.executor.worker;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Duck;
import dev.growler.planner.plan.Scan;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a file row by row with Iceberg's own readers and writers, for what DuckDB cannot read or write exactly:
 * Avro, ORC and {@code fixed}. Only this class loads Parquet's Java library and Hadoop.
 */
public final class Transcoder {
    /**
     * Iceberg's reader gives stored lineage only if it is told what the other rows inherit. These inherit a negative
     * number, which is written as NULL again.
     */
    private static final Map<Integer, Long> NO_LINEAGE = Map.of(
            MetadataColumns.ROW_ID.fieldId(), Long.MIN_VALUE,
            MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId(), Long.MIN_VALUE);

    private Transcoder() {}

    /** Makes a Parquet file that has every one of the columns. */
    public static void toParquet(Scan scan, ContentFile<?> file, Schema columns, Path target, Duck duck)
            throws IOException {
        try (CloseableIterable<Record> rows = read(scan, file, columns)) {
            write(
                    rows,
                    FileFormat.PARQUET,
                    columns,
                    Map.of(TableProperties.PARQUET_COMPRESSION, "uncompressed"),
                    target,
                    duck);
        }
    }

    /** Some columns of a Parquet file. The mapping finds them if the file has no field ids. */
    public static CloseableIterable<Record> read(Path file, Schema columns, NameMapping mapping) {
        return FormatModelRegistry.<Record, Object>readBuilder(
                        FileFormat.PARQUET, Record.class, org.apache.iceberg.Files.localInput(file.toFile()))
                .project(columns)
                .withNameMapping(mapping)
                .build();
    }

    /** Every row of one of a table's files, deleted or not. */
    private static CloseableIterable<Record> read(Scan scan, ContentFile<?> file, Schema columns) {
        PartitionSpec spec = scan.metadata().spec(file.specId());
        var constants = new HashMap<Integer, Object>();
        for (int i = 0; i < spec.fields().size(); i++) {
            Type type = columns.findType(spec.fields().get(i).sourceId());
            if (type != null && spec.fields().get(i).transform().isIdentity()) {
                constants.put(
                        spec.fields().get(i).sourceId(),
                        constant(type, file.partition().get(i, Object.class)));
            }
        }
        if (file.firstRowId() != null) {
            constants.put(MetadataColumns.ROW_ID.fieldId(), file.firstRowId());
            constants.put(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId(), file.dataSequenceNumber());
        }
        ReadBuilder<Record, Object> reader = FormatModelRegistry.<Record, Object>readBuilder(
                        file.format(), Record.class, scan.io().newInputFile(file.location()))
                .project(columns)
                .idToConstant(constants);
        return scan.nameMapping().map(reader::withNameMapping).orElse(reader).build();
    }

    /** Iceberg's own conversion passes nanoseconds over. */
    private static @Nullable Object constant(Type type, @Nullable Object value) {
        if (value instanceof Long nanos && type instanceof Types.TimestampNanoType timestamp) {
            return timestamp.shouldAdjustToUTC()
                    ? DateTimeUtil.timestamptzFromNanos(nanos)
                    : DateTimeUtil.timestampFromNanos(nanos);
        }
        return IdentityPartitionConverters.convertConstant(type, value);
    }

    /** Makes a file of the table's own format and types out of one that DuckDB wrote, and gives its split offsets if it has any. */
    public static @Nullable List<Long> fromParquet(
            Path source, FileFormat format, Schema columns, Map<String, String> properties, Path target, Duck duck)
            throws IOException {
        Schema written =
                new Schema(withoutFixed(columns.asStruct()).asStructType().fields());
        try (CloseableIterable<Record> rows = FormatModelRegistry.<Record, Object>readBuilder(
                        FileFormat.PARQUET, Record.class, org.apache.iceberg.Files.localInput(source.toFile()))
                .project(written)
                .idToConstant(NO_LINEAGE)
                .build()) {
            return write(
                    CloseableIterable.transform(
                            rows, row -> (Record) requireNonNull(restore(columns.asStruct(), row, format))),
                    format,
                    columns,
                    properties,
                    target,
                    duck);
        }
    }

    private static @Nullable List<Long> write(
            Iterable<Record> rows,
            FileFormat format,
            Schema columns,
            Map<String, String> properties,
            Path target,
            Duck duck)
            throws IOException {
        OutputFile file = org.apache.iceberg.Files.localOutput(target.toFile());
        DataWriter<Record> writer = FormatModelRegistry.<Record, Object>dataWriteBuilder(
                        format, Record.class, EncryptedFiles.plainAsEncryptedOutput(file))
                .schema(columns)
                .spec(PartitionSpec.unpartitioned())
                .setAll(properties)
                .build();
        try (writer) {
            for (Record row : rows) {
                duck.checkCancelled();
                writer.write(row);
            }
        }
        return writer.toDataFile().splitOffsets();
    }

    /** The type as DuckDB writes it. The names are plain, so that none is taken for a metadata column's. */
    private static Type withoutFixed(Type type) {
        return switch (type.typeId()) {
            case FIXED -> Types.BinaryType.get();
            case STRUCT ->
                Types.StructType.of(type.asStructType().fields().stream()
                        .map(field ->
                                Types.NestedField.optional(field.fieldId(), field.name(), withoutFixed(field.type())))
                        .toList());
            case LIST ->
                Types.ListType.ofOptional(
                        type.asListType().elementId(),
                        withoutFixed(type.asListType().elementType()));
            case MAP -> {
                Types.MapType map = type.asMapType();
                yield Types.MapType.ofOptional(
                        map.keyId(), map.valueId(), withoutFixed(map.keyType()), withoutFixed(map.valueType()));
            }
            default -> type;
        };
    }

    private static @Nullable Object restore(Type type, @Nullable Object value, FileFormat format) {
        if (value == null) {
            return null;
        }
        return switch (type.typeId()) {
            case FIXED -> ByteBuffers.toByteArray((ByteBuffer) value);
            case TIMESTAMP, TIMESTAMP_NANO -> format == FileFormat.ORC ? fitForOrc(value) : value;
            case STRUCT -> {
                GenericRecord row = GenericRecord.create(type.asStructType());
                for (int i = 0; i < row.size(); i++) {
                    Types.NestedField field = type.asStructType().fields().get(i);
                    Object stored = ((Record) value).get(i);
                    boolean inherited = NO_LINEAGE.containsKey(field.fieldId()) && (Long) stored < 0;
                    row.set(i, inherited ? null : restore(field.type(), stored, format));
                }
                yield row;
            }
            case LIST -> {
                var list = new ArrayList<@Nullable Object>();
                ((List<?>) value)
                        .forEach(element -> list.add(restore(type.asListType().elementType(), element, format)));
                yield list;
            }
            case MAP -> {
                var map = new LinkedHashMap<@Nullable Object, @Nullable Object>();
                ((Map<?, ?>) value)
                        .forEach((key, entry) -> map.put(
                                restore(type.asMapType().keyType(), key, format),
                                restore(type.asMapType().valueType(), entry, format)));
                yield map;
            }
            default -> value;
        };
    }

    /** ORC has no spelling for most of the last second of 1969, which would read back a second later. */
    private static Object fitForOrc(Object timestamp) {
        Instant instant = timestamp instanceof LocalDateTime local
                ? local.toInstant(ZoneOffset.UTC)
                : ((OffsetDateTime) timestamp).toInstant();
        if (instant.getEpochSecond() == -1 && instant.getNano() >= 1_000_000) {
            throw new GrowlerException(
                    SqlState.OUT_OF_RANGE,
                    "Cannot store %s in an ORC file: it would read back a second later. Set write.format.default to parquet"
                            .formatted(timestamp));
        }
        return timestamp;
    }
}
