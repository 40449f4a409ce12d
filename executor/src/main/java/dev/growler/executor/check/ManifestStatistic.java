package dev.growler.executor.check;

import dev.growler.catalog.types.DuckTransforms;
import dev.growler.catalog.types.FieldPaths;
import dev.growler.common.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Something that a manifest says of a file's rows, and the aggregates over them that put it to the test. */
sealed interface ManifestStatistic {
    /** A select list. */
    Sql aggregates();

    int width();

    /** Reads the aggregates, from their first column on, and reports where the file's entry disagrees. */
    void test(DataFile file, long rows, ResultSet row, int first, Consumer<String> report) throws SQLException;

    /** The counts and bounds of a simple field that lies in no list or map. */
    record OfField(List<Types.NestedField> path) implements ManifestStatistic {
        @Override
        public Sql aggregates() {
            Sql parent = path.size() == 1 ? Sql.TRUE : value(path.subList(0, path.size() - 1));
            return Sql.of("?, count(?)", ValueSummary.of(field().type(), value(path)), parent);
        }

        @Override
        public int width() {
            return ValueSummary.COLUMNS + 1;
        }

        @Override
        public void test(DataFile file, long rows, ResultSet row, int first, Consumer<String> report)
                throws SQLException {
            ValueSummary extent = ValueSummary.read(field().type(), row, first);
            String column =
                    "column " + path.stream().map(Types.NestedField::name).collect(Collectors.joining("."));
            // Writers differ on whether a field under a NULL parent counts.
            long parents = row.getLong(first + ValueSummary.COLUMNS);
            Long values = recorded(file.valueCounts());
            if (values != null && (values < parents || values > rows)) {
                report.accept("%s has %d values, but %d are on record".formatted(column, rows, values));
            }
            Long nulls = recorded(file.nullValueCounts());
            if (nulls != null && (nulls < parents - extent.values() || nulls > rows - extent.values())) {
                report.accept("%s has %d NULLs, but %d are on record".formatted(column, rows - extent.values(), nulls));
            }
            Long nans = recorded(file.nanValueCounts());
            if (nans != null && nans != extent.nans()) {
                report.accept("%s has %d NaNs, but %d are on record".formatted(column, extent.nans(), nans));
            }
            // Engines disagree on the order of UUIDs.
            if (field().type().typeId() != Type.TypeID.UUID) {
                if (extent.reachesBelow(recorded(file.lowerBounds()))) {
                    report.accept(column + " has a value below its lower bound");
                }
                if (extent.reachesAbove(recorded(file.upperBounds()))) {
                    report.accept(column + " has a value above its upper bound");
                }
            }
        }

        private Types.NestedField field() {
            return path.get(path.size() - 1);
        }

        private <T> @Nullable T recorded(@Nullable Map<Integer, T> metric) {
            return metric == null ? null : metric.get(field().fieldId());
        }
    }

    /** That all rows have the file's value of the partition field with this index. */
    record OfPartition(PartitionSpec spec, int index, List<Types.NestedField> source) implements ManifestStatistic {
        @Override
        public Sql aggregates() {
            return ValueSummary.of(type(), DuckTransforms.apply(field().transform(), sourceType(), value(source)));
        }

        @Override
        public int width() {
            return ValueSummary.COLUMNS;
        }

        @Override
        public void test(DataFile file, long rows, ResultSet row, int first, Consumer<String> report)
                throws SQLException {
            Object value = file.partition().get(index, Object.class);
            Type stored = spec.partitionType().fields().get(index).type();
            if (!ValueSummary.read(type(), row, first).isAlways(Conversions.toByteBuffer(stored, value), rows)) {
                report.accept("it has rows that do not belong in its partition, by the field " + field().name());
            }
        }

        private PartitionField field() {
            return spec.fields().get(index);
        }

        private Type sourceType() {
            return source.get(source.size() - 1).type();
        }

        private Type type() {
            return field().transform().getResultType(sourceType());
        }
    }

    /** Lists, maps and variants have no metrics that engines agree on, but they too must be readable. */
    record OfOpaque(List<Types.NestedField> path) implements ManifestStatistic {
        @Override
        public Sql aggregates() {
            return Sql.of("max(hash(?))", value(path));
        }

        @Override
        public int width() {
            return 1;
        }

        @Override
        public void test(DataFile file, long rows, ResultSet row, int first, Consumer<String> report) {
            // The query would have failed.
        }
    }

    private static Sql value(List<Types.NestedField> path) {
        return FieldPaths.extract(Sql.name(path.get(0).name()), path);
    }
}
