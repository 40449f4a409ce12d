package dev.growler.executor.worker.write;

import dev.growler.catalog.types.DuckTypes;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * A file's metrics, from the statistics that DuckDB kept while writing it. The footer would give wrong bounds: a row
 * group with NaN or long non-ASCII text has none there, and Iceberg's reader of footers then uses the others' alone.
 */
final class FileMetrics {
    private final CopiedFile file;
    private final MetricsConfig config;
    private final Map<Integer, Long> sizes = new HashMap<>();
    private final Map<Integer, Long> values = new HashMap<>();
    private final Map<Integer, Long> nulls = new HashMap<>();
    private final Map<Integer, Long> nans = new HashMap<>();
    private final Map<Integer, ByteBuffer> lower = new HashMap<>();
    private final Map<Integer, ByteBuffer> upper = new HashMap<>();

    private FileMetrics(CopiedFile file, MetricsConfig config) {
        this.file = file;
        this.config = config;
    }

    static Metrics of(CopiedFile file, Schema schema, MetricsConfig config) {
        var metrics = new FileMetrics(file, config);
        metrics.visit(schema.asStruct(), List.of(), false);
        return new Metrics(
                file.rows(), metrics.sizes, metrics.values, metrics.nulls, metrics.nans, metrics.lower, metrics.upper);
    }

    private void visit(Type.NestedType type, List<Types.NestedField> parents, boolean repeated) {
        for (Types.NestedField field : type.fields()) {
            List<Types.NestedField> path =
                    Stream.concat(parents.stream(), Stream.of(field)).toList();
            MetricsModes.MetricsMode mode = config.columnMode(field.fieldId());
            if (field.type().isNestedType()) {
                visit(
                        field.type().asNestedType(),
                        path,
                        repeated || !field.type().isStructType());
            } else if (!(mode instanceof MetricsModes.None) && field.type().typeId() != Type.TypeID.UNKNOWN) {
                count(path, "column_size_bytes", sizes);
                if (!repeated) {
                    describe(path, mode);
                }
            }
        }
    }

    private void describe(List<Types.NestedField> path, MetricsModes.MetricsMode mode) {
        Types.NestedField field = path.get(path.size() - 1);
        count(path, "num_values", values);
        count(path, "null_count", nulls);
        if (DuckTypes.isFloating(field.type())) {
            count(path, "nan_count", nans);
        }
        Optional<Object> min = file.statistic(path, "min").flatMap(text -> Bounds.lower(field.type(), text, mode));
        Optional<Object> max = file.statistic(path, "max").flatMap(text -> Bounds.upper(field.type(), text, mode));
        min.ifPresent(bound -> lower.put(field.fieldId(), Conversions.toByteBuffer(field.type(), bound)));
        max.ifPresent(bound -> upper.put(field.fieldId(), Conversions.toByteBuffer(field.type(), bound)));
    }

    private void count(List<Types.NestedField> path, String statistic, Map<Integer, Long> counts) {
        file.statistic(path, statistic)
                .ifPresent(count -> counts.put(path.get(path.size() - 1).fieldId(), Long.valueOf(count)));
    }
}
