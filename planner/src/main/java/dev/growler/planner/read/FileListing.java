package dev.growler.planner.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.ManifestWorkers;
import dev.growler.catalog.TableVersion;
import dev.growler.common.Recent;
import dev.growler.planner.filter.UuidPredicates;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.ManifestEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A snapshot's files, in the order in which they were written. It never changes, so the process keeps a small one's. */
final class FileListing {
    private static final int SMALL_MANIFESTS = 16;
    private static final long SMALL_BYTES = 512 << 10;
    private static final Recent<Key, List<FileScanTask>> KEPT = new Recent<>(64);

    /** Partition values and bounds are read by the table's latest types. */
    private record Key(
            @Nullable String table,
            long snapshot,
            @Nullable String manifestList,
            Types.StructType columns,
            List<PartitionSpec> specs) {}

    private FileListing() {}

    /** The filter is in the table's latest columns. */
    static List<FileScanTask> matching(TableVersion table, Expression filter) throws IOException {
        List<ManifestFile> manifests = Manifests.list(table);
        Expression bounded = UuidPredicates.without(filter);
        if (manifests.size() > SMALL_MANIFESTS
                || manifests.stream().mapToLong(ManifestFile::length).sum() > SMALL_BYTES) {
            return read(table, table.table().newScan().filter(bounded), mayMatch(manifests, table, bounded)).stream()
                    .filter(byPartition(filter))
                    .toList();
        }
        var bounds = new InclusiveMetricsEvaluator(table.metadata().schema(), bounded);
        return all(table, manifests).stream()
                .filter(byPartition(filter))
                .filter(task -> bounds.eval(task.file()))
                .toList();
    }

    private static List<FileScanTask> all(TableVersion table, List<ManifestFile> manifests) throws IOException {
        Snapshot snapshot = requireNonNull(table.snapshot());
        var key = new Key(
                table.metadata().uuid(),
                snapshot.snapshotId(),
                snapshot.manifestListLocation(),
                table.metadata().schema().asStruct(),
                table.metadata().specs());
        Optional<List<FileScanTask>> kept = KEPT.get(key);
        if (kept.isPresent()) {
            return kept.get();
        }
        List<FileScanTask> files = read(table, table.table().newScan().includeColumnStats(), manifests);
        KEPT.put(key, files);
        return files;
    }

    /** The manifests are those that the scan will open. */
    private static List<FileScanTask> read(TableVersion table, TableScan scan, List<ManifestFile> manifests)
            throws IOException {
        var files = new ArrayList<FileScanTask>();
        try (CloseableIterable<FileScanTask> tasks =
                scan.ignoreResiduals().planWith(ManifestWorkers.of(manifests)).planFiles()) {
            Manifests.checkWhole(table, manifests);
            tasks.forEach(files::add);
        }
        files.sort(Comparator.comparing(
                        (FileScanTask task) -> requireNonNullElse(task.file().dataSequenceNumber(), 0L))
                .thenComparing(task -> task.file().location()));
        return files;
    }

    private static List<ManifestFile> mayMatch(List<ManifestFile> manifests, TableVersion table, Expression filter) {
        var evaluators = new HashMap<Integer, ManifestEvaluator>();
        return manifests.stream()
                .filter(manifest -> evaluators
                        .computeIfAbsent(
                                manifest.partitionSpecId(),
                                id -> ManifestEvaluator.forRowFilter(
                                        filter, table.metadata().spec(id), true))
                        .eval(manifest))
                .toList();
    }

    /** A partition's value, unlike a bound, can be held against the whole filter. */
    private static Predicate<FileScanTask> byPartition(Expression filter) {
        var evaluators = new HashMap<Integer, Evaluator>();
        return task -> evaluators
                .computeIfAbsent(
                        task.file().specId(),
                        id -> new Evaluator(
                                task.spec().partitionType(),
                                Projections.inclusive(task.spec()).project(filter)))
                .eval(task.file().partition());
    }
}
