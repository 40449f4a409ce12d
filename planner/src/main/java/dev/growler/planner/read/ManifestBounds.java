package dev.growler.planner.read;

import dev.growler.catalog.cache.Caches;
import dev.growler.catalog.table.TableVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The bounds of a column over all of a manifest's files, which Iceberg keeps only for partitions. Finding them costs a
 * reading, so that waits until a second statement filters the table by the column.
 */
final class ManifestBounds {
    private static final Caches.Kind<Key, Optional<Range>> KNOWN = Caches.Kind.of(20_000);
    private static final Caches.Kind<TableColumn, Boolean> ASKED = Caches.Kind.of(20_000);

    private record Key(String manifest, long length, int column, Type.PrimitiveType type) {}

    private record TableColumn(String location, int column) {}

    private record Range(ByteBuffer lower, ByteBuffer upper) {}

    private ManifestBounds() {}

    /** Leaves out the manifests of data files in which no row can match. */
    static List<ManifestFile> mayMatch(List<ManifestFile> manifests, TableVersion table, Expression filter) {
        Schema schema = table.metadata().schema();
        List<Types.NestedField> columns = Binder.boundReferences(schema.asStruct(), List.of(filter), true).stream()
                .map(schema::findField)
                .filter(column -> isOrdered(column.type()))
                .filter(column -> table.caches()
                                .of(ASKED)
                                .asMap()
                                .put(new TableColumn(table.metadata().location(), column.fieldId()), true)
                        != null)
                .toList();
        var evaluator = new InclusiveMetricsEvaluator(schema, filter);
        return manifests.stream()
                .filter(manifest -> manifest.content() != ManifestContent.DATA
                        || evaluator.eval(asOneFile(manifest, columns, table)))
                .toList();
    }

    /** Bounds leave NaN out, and writers disagree on the order of UUIDs. */
    private static boolean isOrdered(Type type) {
        return switch (type.typeId()) {
            case INTEGER, LONG, DECIMAL, DATE, TIME, TIMESTAMP, TIMESTAMP_NANO, STRING -> true;
            default -> false;
        };
    }

    private static DataFile asOneFile(ManifestFile manifest, List<Types.NestedField> columns, TableVersion table) {
        var lower = new HashMap<Integer, ByteBuffer>();
        var upper = new HashMap<Integer, ByteBuffer>();
        for (Types.NestedField column : columns) {
            var key = new Key(
                    manifest.path(),
                    manifest.length(),
                    column.fieldId(),
                    column.type().asPrimitiveType());
            table.caches()
                    .of(KNOWN)
                    .get(key, absent -> read(key, manifest, table))
                    .ifPresent(range -> {
                        lower.put(column.fieldId(), range.lower());
                        upper.put(column.fieldId(), range.upper());
                    });
        }
        return DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath(manifest.path())
                .withFormat(FileFormat.AVRO)
                .withFileSizeInBytes(manifest.length())
                .withMetrics(new Metrics(Long.MAX_VALUE, null, null, null, null, lower, upper))
                .build();
    }

    /** Empty if a file has no bounds, or if the manifest seems cut off, which the scan is to report. */
    private static Optional<Range> read(Key key, ManifestFile manifest, TableVersion table) {
        var lower = new ArrayList<ByteBuffer>();
        var upper = new ArrayList<ByteBuffer>();
        try (ManifestReader<DataFile> files =
                ManifestFiles.read(manifest, table.io(), table.metadata().specsById())) {
            for (DataFile file : files.select(List.of("lower_bounds", "upper_bounds"))) {
                bound(file.lowerBounds(), key).ifPresent(lower::add);
                bound(file.upperBounds(), key).ifPresent(upper::add);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        long files = Manifests.liveFiles(manifest);
        Comparator<ByteBuffer> order = Comparator.comparing(
                bytes -> Conversions.<Object>fromByteBuffer(key.type(), bytes),
                Comparators.<Object>forType(key.type()));
        return files > 0 && lower.size() == files && upper.size() == files
                ? Optional.of(new Range(Collections.min(lower, order), Collections.max(upper, order)))
                : Optional.empty();
    }

    private static Optional<ByteBuffer> bound(@Nullable Map<Integer, ByteBuffer> bounds, Key key) {
        return Optional.ofNullable(bounds).map(all -> all.get(key.column()));
    }
}
