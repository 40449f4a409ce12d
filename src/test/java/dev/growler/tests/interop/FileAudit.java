package dev.growler.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrderComparators;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.NaNUtil;

/** Holds what the manifest says of a data file against the rows that Iceberg's own code finds in it. */
final class FileAudit {
    private final Table table;
    private final Schema schema;
    private final DataFile file;
    private final List<Record> rows;

    private FileAudit(Table table, DataFile file) throws IOException {
        this.table = table;
        this.schema = table.schema();
        this.file = file;
        this.rows = JavaReader.all(FormatModelRegistry.<Record, Object>readBuilder(
                        file.format(), Record.class, table.io().newInputFile(file.location()))
                .project(schema)
                .build());
    }

    static void check(Lake lake, String name) throws IOException {
        Table table = lake.table(name);
        for (DataFile file : lake.files(name)) {
            new FileAudit(table, file).check();
        }
    }

    private void check() {
        assertThat(file.recordCount()).isPositive().isEqualTo(rows.size());
        assertThat(file.fileSizeInBytes())
                .isEqualTo(table.io().newInputFile(file.location()).getLength());
        checkPartition();
        checkMetrics(schema.asStruct());
        checkOrder();
    }

    private void checkPartition() {
        List<PartitionField> fields = table.specs().get(file.specId()).fields();
        for (int i = 0; i < fields.size(); i++) {
            PartitionField field = fields.get(i);
            Type source = schema.findType(field.sourceId());
            Type result = field.transform().getResultType(source);
            Function<Object, Object> transform = bind(field.transform(), source);
            assertThat(values(field.sourceId()).stream()
                            .map(value -> Values.text(result, transform.apply(value)))
                            .distinct())
                    .as("partition field %s of %s", field.name(), file.location())
                    .containsExactly(Values.text(result, file.partition().get(i, Object.class)));
        }
    }

    private void checkMetrics(Types.StructType struct) {
        for (Types.NestedField field : struct.fields()) {
            if (field.type().isStructType()) {
                checkMetrics(field.type().asStructType());
            } else if (field.type().isPrimitiveType()) {
                checkMetrics(field);
            }
        }
    }

    private void checkMetrics(Types.NestedField field) {
        List<Object> values = values(field.fieldId());
        List<Object> present = values.stream().filter(Objects::nonNull).toList();
        List<Object> ordered =
                present.stream().filter(value -> !NaNUtil.isNaN(value)).toList();
        checkCount("values", file.valueCounts(), field, values.size());
        checkCount("NULLs", file.nullValueCounts(), field, values.size() - present.size());
        checkCount("NaNs", file.nanValueCounts(), field, present.size() - ordered.size());
        Comparator<Object> order = Comparators.forType(field.type().asPrimitiveType());
        checkBound("lower", file.lowerBounds(), field, ordered, order);
        checkBound("upper", file.upperBounds(), field, ordered, order.reversed());
    }

    private static void checkCount(String what, Map<Integer, Long> counts, Types.NestedField field, long actual) {
        if (counts != null && counts.containsKey(field.fieldId())) {
            assertThat(counts.get(field.fieldId()))
                    .as("the %s of %s", what, field)
                    .isEqualTo(actual);
        }
    }

    private static void checkBound(
            String side,
            Map<Integer, ByteBuffer> bounds,
            Types.NestedField field,
            List<Object> values,
            Comparator<Object> inwards) {
        if (bounds != null && bounds.containsKey(field.fieldId())) {
            Object bound = Conversions.fromByteBuffer(field.type(), bounds.get(field.fieldId()));
            assertThat(NaNUtil.isNaN(bound)).as("a bound of %s is NaN", field).isFalse();
            assertThat(values.stream()
                            .filter(value -> inwards.compare(bound, value) > 0)
                            .limit(1))
                    .as("values of %s beyond its %s bound %s", field, side, Values.text(field.type(), bound))
                    .isEmpty();
        }
    }

    private void checkOrder() {
        assertThat(file.sortOrderId()).isEqualTo(table.sortOrder().orderId());
        if (table.sortOrder().isSorted()) {
            Comparator<StructLike> order = SortOrderComparators.forSchema(schema, table.sortOrder());
            var earlier = new InternalRecordWrapper(schema.asStruct());
            var later = new InternalRecordWrapper(schema.asStruct());
            for (int i = 1; i < rows.size(); i++) {
                assertThat(order.compare(earlier.wrap(rows.get(i - 1)), later.wrap(rows.get(i))))
                        .as("the order of %s and %s", rows.get(i - 1), rows.get(i))
                        .isNotPositive();
            }
        }
    }

    private List<Object> values(int fieldId) {
        Type type = schema.findType(fieldId);
        return rows.stream()
                .map(row -> Values.internal(type, find(row, fieldId)))
                .toList();
    }

    private static Object find(Record row, int fieldId) {
        for (Types.NestedField field : row.struct().fields()) {
            Object value = row.getField(field.name());
            if (field.fieldId() == fieldId) {
                return value;
            } else if (value instanceof Record inner && find(inner, fieldId) != null) {
                return find(inner, fieldId);
            }
        }
        return null;
    }

    @SuppressWarnings("unchecked")
    private static Function<Object, Object> bind(Transform<?, ?> transform, Type source) {
        return ((Transform<Object, Object>) transform).bind(source);
    }
}
