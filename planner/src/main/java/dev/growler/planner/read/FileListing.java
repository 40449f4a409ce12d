package dev.growler.planner.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.cache.Caches;
import dev.growler.catalog.table.ManifestWorkers;
import dev.growler.catalog.table.PrefetchedManifests;
import dev.growler.catalog.table.TableVersion;
import dev.growler.planner.filter.UuidPredicates;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.ManifestEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.io.CloseableIterable;

/** A snapshot's files, in the order in which they were written. A small listing is kept. */
final class FileListing {
    private static final int FEW_MANIFESTS = 40;

    /** Files times columns. Each takes about 300 bytes. */
    private static final long SMALL = 20_000;

    /** A listing lasts only as long as its connection keeps that very metadata, by whose types it was read. */
    private static final Caches.Kind<TableMetadata, Kept> KEPT = Caches.Kind.whileKeyLives();

    private record Kept(long snapshot, List<FileScanTask> files) {}

    private FileListing() {}

    /** The filter is in the table's latest columns. */
    static List<FileScanTask> matching(TableVersion table, Expression filter) throws IOException {
        List<ManifestFile> manifests = Manifests.list(table);
        Expression bounded = UuidPredicates.without(filter);
        if (!isSmall(table, manifests)) {
            return few(table, filter);
        }
        var bounds = new InclusiveMetricsEvaluator(table.metadata().schema(), bounded);
        return all(table, manifests).stream()
                .filter(byPartition(filter))
                .filter(task -> bounds.eval(task.file()))
                .toList();
    }

    /** The same for a filter that is expected to match few files, so that listing them all would not pay. */
    static List<FileScanTask> few(TableVersion table, Expression filter) throws IOException {
        Expression bounded = UuidPredicates.without(filter);
        List<ManifestFile> opened =
                ManifestBounds.mayMatch(mayMatch(Manifests.list(table), table, bounded), table, bounded);
        if (opened.stream().noneMatch(manifest -> manifest.content() == ManifestContent.DATA)) {
            return List.of();
        }
        return read(
                        table,
                        version -> new NarrowedTable(version, opened).newScan().filter(bounded),
                        opened)
                .stream()
                .filter(byPartition(filter))
                .toList();
    }

    /** The data files of only these manifests. */
    static List<FileScanTask> in(TableVersion table, List<ManifestFile> manifests) throws IOException {
        List<ManifestFile> opened = Stream.concat(
                        manifests.stream(), requireNonNull(table.snapshot()).deleteManifests(table.io()).stream())
                .distinct()
                .toList();
        return read(table, version -> new NarrowedTable(version, opened).newScan(), opened);
    }

    private static List<FileScanTask> all(TableVersion table, List<ManifestFile> manifests) throws IOException {
        long snapshot = requireNonNull(table.snapshot()).snapshotId();
        Kept known = table.caches().of(KEPT).getIfPresent(table.metadata());
        if (known != null && known.snapshot() == snapshot) {
            return known.files();
        }
        List<FileScanTask> files =
                read(table, version -> version.table().newScan().includeColumnStats(), manifests);
        table.caches().of(KEPT).put(table.metadata(), new Kept(snapshot, files));
        return files;
    }

    private static boolean isSmall(TableVersion table, List<ManifestFile> manifests) {
        long files = manifests.stream()
                .flatMap(manifest -> Stream.of(manifest.addedFilesCount(), manifest.existingFilesCount()))
                .mapToLong(count -> requireNonNullElse(count, Integer.MAX_VALUE))
                .sum();
        return manifests.size() <= FEW_MANIFESTS && files * table.metadata().lastColumnId() <= SMALL;
    }

    /** The manifests are those that the scan will open. */
    private static List<FileScanTask> read(
            TableVersion stored, Function<TableVersion, TableScan> scan, List<ManifestFile> manifests)
            throws IOException {
        TableVersion table = PrefetchedManifests.of(stored, manifests);
        var files = new ArrayList<FileScanTask>();
        try (CloseableIterable<FileScanTask> tasks = scan.apply(table)
                .ignoreResiduals()
                .planWith(ManifestWorkers.of(manifests))
                .planFiles()) {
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
