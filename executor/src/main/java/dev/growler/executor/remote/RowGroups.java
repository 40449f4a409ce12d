package dev.growler.executor.remote;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.cache.Downloads;
import dev.growler.catalog.cache.FilePart;
import dev.growler.catalog.cache.ParquetFooter;
import dev.growler.catalog.cache.RowGroupMetrics;
import dev.growler.planner.plan.NeededRows;
import dev.growler.planner.plan.RowLimit;
import dev.growler.planner.plan.Scan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types;

/** Finds in the footers of a scan's remote files the row groups that may match a filter. */
final class RowGroups {
    /**
     * Rows that can be fetched without others: a row group, or else a whole file.
     *
     * @param metrics their number and their bounds
     */
    record Slice(FileScanTask task, OptionalInt rowGroup, DataFile metrics) {
        static Slice whole(FileScanTask task) {
            return new Slice(task, OptionalInt.empty(), task.file());
        }
    }

    private final Scan scan;
    private final Downloads downloads;
    private final boolean keepsOrder;
    private final InclusiveMetricsEvaluator filter;
    private final List<Types.NestedField> fields = new ArrayList<>();

    RowGroups(Scan scan, NeededRows needed, Downloads downloads) {
        this.scan = scan;
        this.downloads = downloads;
        // The pages of an unsorted query must follow one another, however many files each of them takes.
        this.keepsOrder =
                needed.limit().filter(limit -> limit.order().isEmpty()).isPresent();
        Schema latest = scan.metadata().schema();
        this.filter = new InclusiveMetricsEvaluator(latest, needed.filter());
        Binder.boundReferences(latest.asStruct(), List.of(needed.filter()), true)
                .forEach(id -> fields.add(latest.findField(id)));
        needed.limit().flatMap(RowLimit::order).ifPresent(order -> fields.add(order.column()));
    }

    /** The scan, without the row groups in which no row can match. */
    Scan matching() {
        return fields.isEmpty() ? scan : scanOf(slices(scan.files()));
    }

    /** What may match of some files, in their order. It fetches their footers. */
    List<Slice> slices(List<FileScanTask> files) {
        Iterator<Optional<ParquetFooter>> footers = downloads
                .footers(
                        scan.io(),
                        files.stream()
                                .map(FileScanTask::file)
                                .filter(FilePart::isFetched)
                                .toList())
                .iterator();
        Optional<NameMapping> mapping = scan.nameMapping();
        var slices = new ArrayList<Slice>();
        for (FileScanTask task : files) {
            Optional<ParquetFooter> footer = FilePart.isFetched(task.file()) ? footers.next() : Optional.empty();
            List<DataFile> groups = footer.map(found -> RowGroupMetrics.of(task.file(), found, fields, mapping))
                    .orElse(List.of());
            // A file that disagrees with its manifest is left to the reader, which tells what is wrong with it.
            if (groups.stream().mapToLong(DataFile::recordCount).sum()
                    != task.file().recordCount()) {
                slices.add(Slice.whole(task));
            } else {
                IntStream.range(0, groups.size())
                        .filter(group -> filter.eval(groups.get(group)))
                        .forEach(group -> slices.add(new Slice(task, OptionalInt.of(group), groups.get(group))));
            }
        }
        return slices;
    }

    /** A scan of at least these rows. If its rows have addresses, each file keeps its number. */
    Scan scanOf(Collection<Slice> slices) {
        var locations = new HashSet<String>();
        var groups = new HashMap<String, BitSet>();
        for (Slice slice : slices) {
            String location = slice.task().file().location();
            locations.add(location);
            slice.rowGroup()
                    .ifPresent(group -> groups.computeIfAbsent(location, absent -> new BitSet())
                            .set(group));
        }
        Map<Boolean, List<FileScanTask>> byUse = scan.files().stream()
                .collect(Collectors.partitioningBy(
                        task -> locations.contains(task.file().location())));
        if (scan.addressed()) {
            requireNonNull(byUse.get(false))
                    .forEach(task -> groups.put(task.file().location(), new BitSet()));
        }
        return scan.with(scan.addressed() ? scan.files() : requireNonNull(byUse.get(true)))
                .within(new Scan.Extent(groups, true, keepsOrder));
    }
}
