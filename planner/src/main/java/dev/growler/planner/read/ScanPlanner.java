package dev.growler.planner.read;

import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.ManifestWorkers;
import dev.growler.catalog.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.planner.filter.UuidPredicates;
import dev.growler.planner.plan.Scan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.io.CloseableIterable;

/** Has Iceberg choose the files that may hold rows which match a filter. */
public final class ScanPlanner {
    private ScanPlanner() {}

    public static Scan plan(TableVersion table, Expression filter, boolean addressed) {
        SchemaDrift.checkReadable(table);
        boolean none = filter.op() == Expression.Operation.FALSE || table.snapshot() == null;
        return of(table, none ? List.of() : files(table, SchemaDrift.toLatest(filter, table)), addressed);
    }

    /** An append reads no rows, but it carries the manifest list on, and with it any loss. */
    public static void checkWhole(TableVersion table) {
        try {
            if (table.snapshot() != null) {
                Manifests.checkWhole(table);
            }
        } catch (IOException | RuntimeException e) {
            throw unreadable(table, e);
        }
    }

    private static GrowlerException unreadable(TableVersion table, Exception failure) {
        return new GrowlerException(
                SqlState.IO_ERROR,
                "Cannot read table %s: %s".formatted(table.id(), Manifests.diagnose(table, failure)),
                failure);
    }

    public static Scan of(TableVersion table, List<FileScanTask> files, boolean addressed) {
        return new Scan(table.id().toString(), table.schema(), table.metadata(), table.io(), files, addressed);
    }

    private static List<FileScanTask> files(TableVersion table, Expression filter) {
        var files = new ArrayList<FileScanTask>();
        var partitionFilters = new HashMap<Integer, Evaluator>();
        TableScan scan =
                table.table().newScan().filter(UuidPredicates.without(filter)).ignoreResiduals();
        try (CloseableIterable<FileScanTask> tasks =
                scan.planWith(ManifestWorkers.of(table.snapshot(), table.io())).planFiles()) {
            Manifests.checkWhole(table);
            for (FileScanTask task : tasks) {
                // A partition's value, unlike a bound, can be held against the whole filter.
                Evaluator partitionFilter = partitionFilters.computeIfAbsent(
                        task.spec().specId(),
                        id -> new Evaluator(
                                task.spec().partitionType(),
                                Projections.inclusive(task.spec()).project(filter)));
                if (partitionFilter.eval(task.file().partition())) {
                    files.add(task);
                }
            }
        } catch (IOException | RuntimeException e) {
            throw unreadable(table, e);
        }
        // Manifests are read in parallel; this gives rows back in the order in which they were written.
        files.sort(Comparator.comparing(
                        (FileScanTask task) -> requireNonNullElse(task.file().dataSequenceNumber(), 0L))
                .thenComparing(task -> task.file().location()));
        return files;
    }
}
