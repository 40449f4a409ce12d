package dev.growler.catalog.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * Describes a row group as if it were a data file, so that Iceberg can hold a filter against it. A column has its file's
 * metrics, unless the footer has statistics in the very form of the column's type.
 */
public final class RowGroupMetrics {
    private final Map<Integer, Long> values = new HashMap<>();
    private final Map<Integer, Long> nulls = new HashMap<>();
    private final Map<Integer, Long> nans = new HashMap<>();
    private final Map<Integer, ByteBuffer> lower = new HashMap<>();
    private final Map<Integer, ByteBuffer> upper = new HashMap<>();

    private RowGroupMetrics() {}

    /** One for each row group, with the metrics of these fields. The mapping is for a file without field ids. */
    public static List<DataFile> of(
            DataFile file, ParquetFooter footer, List<Types.NestedField> fields, Optional<NameMapping> mapping) {
        var stored = new HashMap<Integer, ParquetFooter.TopColumn>();
        fields.forEach(field -> find(field, footer, mapping).ifPresent(column -> stored.put(field.fieldId(), column)));
        var groups = new ArrayList<DataFile>();
        for (RowGroup group : footer.metadata().getRow_groups()) {
            var metrics = new RowGroupMetrics();
            for (Types.NestedField field : fields) {
                metrics.inherit(file, field.fieldId());
                Optional.ofNullable(stored.get(field.fieldId()))
                        .ifPresent(column -> metrics.read(field, column, group));
            }
            groups.add(DataFiles.builder(PartitionSpec.unpartitioned())
                    .withPath(file.location())
                    .withFormat(file.format())
                    .withFileSizeInBytes(file.fileSizeInBytes())
                    .withMetrics(new Metrics(
                            group.getNum_rows(),
                            null,
                            metrics.values,
                            metrics.nulls,
                            metrics.nans,
                            metrics.lower,
                            metrics.upper))
                    .build());
        }
        return groups;
    }

    private static Optional<ParquetFooter.TopColumn> find(
            Types.NestedField field, ParquetFooter footer, Optional<NameMapping> mapping) {
        Set<String> names = mapping.filter(
                        any -> footer.metadata().getSchema().stream().noneMatch(SchemaElement::isSetField_id))
                .map(all -> all.find(field.fieldId()))
                .filter(mapping.map(all -> all.asMappedFields().fields()).orElse(List.of())::contains)
                .map(MappedField::names)
                .orElse(Set.of());
        List<ColumnOrder> orders = footer.metadata().getColumn_orders();
        return footer.columns().stream()
                .filter(column -> column.element().isSetField_id()
                        ? column.element().getField_id() == field.fieldId()
                        : names.contains(column.element().getName()))
                .findFirst()
                .filter(column -> column.element().isSetType()
                        && column.element().getRepetition_type() != FieldRepetitionType.REPEATED)
                .filter(column ->
                        orders == null || orders.get(column.firstChunk()).isSetTYPE_ORDER());
    }

    /** What holds for all of a file's rows holds for some of them. */
    private void inherit(DataFile file, int id) {
        metric(file.lowerBounds(), id).ifPresent(bound -> lower.put(id, bound));
        metric(file.upperBounds(), id).ifPresent(bound -> upper.put(id, bound));
        metric(file.nullValueCounts(), id).filter(count -> count == 0).ifPresent(count -> nulls.put(id, count));
        metric(file.nanValueCounts(), id).filter(count -> count == 0).ifPresent(count -> nans.put(id, count));
    }

    /** A column's entry in one of a file's maps of metrics, which may be absent. */
    public static <T> Optional<T> metric(@Nullable Map<Integer, T> metrics, int id) {
        return Optional.ofNullable(metrics).map(all -> all.get(id));
    }

    private void read(Types.NestedField field, ParquetFooter.TopColumn column, RowGroup group) {
        Statistics statistics =
                group.getColumns().get(column.firstChunk()).getMeta_data().getStatistics();
        if (statistics == null) {
            return;
        }
        if (statistics.isSetNull_count() && statistics.getNull_count() >= 0) {
            values.put(field.fieldId(), group.getNum_rows());
            nulls.put(field.fieldId(), statistics.getNull_count());
        }
        if (statistics.isSetMin_value() && statistics.isSetMax_value() && isStoredAs(field.type(), column.element())) {
            Optional<ByteBuffer> least = bound(field.type(), statistics.getMin_value(), -0.0);
            Optional<ByteBuffer> greatest = bound(field.type(), statistics.getMax_value(), 0.0);
            if (least.isPresent() && greatest.isPresent()) {
                lower.put(field.fieldId(), least.get());
                upper.put(field.fieldId(), greatest.get());
            }
        }
    }

    /** Whether the stored values are the column's as they are, and not in other units, unsigned or in another order. */
    private static boolean isStoredAs(Type type, SchemaElement column) {
        LogicalType logical = requireNonNullElseGet(column.getLogicalType(), LogicalType::new);
        ConvertedType converted = column.getConverted_type();
        String physical = column.getType().name();
        boolean isPlain = converted == null && !column.isSetLogicalType();
        boolean isSigned = isPlain
                || (converted != null && converted.name().startsWith("INT_"))
                || (logical.isSetINTEGER() && logical.getINTEGER().isIsSigned());
        return switch (type.typeId()) {
            case INTEGER -> isSigned && physical.equals("INT32");
            case LONG -> isSigned && (physical.equals("INT32") || physical.equals("INT64"));
            case FLOAT, DOUBLE -> physical.equals(type.typeId().name());
            case DECIMAL ->
                converted == ConvertedType.DECIMAL
                        && physical.startsWith("INT")
                        && column.getScale() == ((Types.DecimalType) type).scale();
            case DATE -> converted == ConvertedType.DATE || logical.isSetDATE();
            case TIME -> logical.isSetTIME() && logical.getTIME().getUnit().isSetMICROS();
            case TIMESTAMP ->
                logical.isSetTIMESTAMP()
                        ? logical.getTIMESTAMP().getUnit().isSetMICROS()
                        : converted == ConvertedType.TIMESTAMP_MICROS;
            case TIMESTAMP_NANO ->
                logical.isSetTIMESTAMP() && logical.getTIMESTAMP().getUnit().isSetNANOS();
            case STRING -> converted == ConvertedType.UTF8 || logical.isSetSTRING();
            default -> false;
        };
    }

    /** Writers differ on the sign of a zero, so a bound takes the one that includes both. Some cut text within a character. */
    private static Optional<ByteBuffer> bound(Type type, byte[] stored, double zero) {
        ByteBuffer bytes = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
        boolean isShort = stored.length == Integer.BYTES;
        return switch (type.typeId()) {
            case STRING ->
                Optional.of(bytes).filter(text -> Arrays.equals(new String(stored, UTF_8).getBytes(UTF_8), stored));
            case DECIMAL ->
                Optional.of(ByteBuffer.wrap(BigInteger.valueOf(isShort ? bytes.getInt(0) : bytes.getLong(0))
                        .toByteArray()));
            case FLOAT ->
                Optional.of(bytes.getFloat(0))
                        .filter(value -> !value.isNaN())
                        .map(value -> Conversions.toByteBuffer(type, value == 0 ? (float) zero : value));
            case DOUBLE ->
                Optional.of(bytes.getDouble(0))
                        .filter(value -> !value.isNaN())
                        .map(value -> Conversions.toByteBuffer(type, value == 0 ? zero : value));
            default -> Optional.of(bytes);
        };
    }
}
