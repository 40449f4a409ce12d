package dev.growler.planner.read;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.planner.filter.UuidPredicates;
import dev.growler.planner.plan.Scan;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.Expression;

/** Has Iceberg choose the files that may hold rows which match a filter. */
public final class ScanPlanner {
    private ScanPlanner() {}

    /** The rows as a query may see them. */
    static Scan forQuery(TableVersion table, Expression filter) {
        Snapshot snapshot = table.snapshot();
        if (snapshot == null || table.serverPlans().isEmpty() || filter.op() == Expression.Operation.FALSE) {
            return plan(table, filter, false);
        }
        SchemaDrift.checkReadable(table);
        return table.serverPlans()
                .get()
                .plan(
                        snapshot,
                        UuidPredicates.without(SchemaDrift.toLatest(filter, table)),
                        table.metadata().schema())
                .map(answer -> new Scan(
                        table.id().toString(), table.schema(), table.metadata(), answer.io(), answer.files(), false))
                .orElseGet(() -> plan(table, filter, false));
    }

    public static Scan plan(TableVersion table, Expression filter, boolean addressed) {
        SchemaDrift.checkReadable(table);
        boolean none = filter.op() == Expression.Operation.FALSE || table.snapshot() == null;
        return of(table, none ? List.of() : files(table, SchemaDrift.toLatest(filter, table)), addressed);
    }

    /** The scan for a filter on the table's present columns that is expected to match few files, or none. */
    public static Scan probe(TableVersion table, Expression filter) {
        if (table.snapshot() == null) {
            return of(table, List.of(), false);
        }
        SchemaDrift.checkReadable(table);
        table.checkFilesVisible();
        try {
            return of(table, FileListing.few(table, filter), false);
        } catch (IOException | RuntimeException e) {
            throw unreadable(table, e);
        }
    }

    /** An append reads no rows, but it carries the manifest list on, and with it any loss. */
    public static void checkWhole(TableVersion table) {
        try {
            if (table.snapshot() != null) {
                Manifests.checkWhole(table, Manifests.list(table));
            }
        } catch (IOException | RuntimeException e) {
            throw unreadable(table, e);
        }
    }

    /** None if the table has no snapshot. */
    static List<ManifestFile> manifests(TableVersion table) {
        try {
            return table.snapshot() == null ? List.of() : Manifests.list(table);
        } catch (IOException | RuntimeException e) {
            throw unreadable(table, e);
        }
    }

    /** The data files in some of the snapshot's manifests, each with all its deletes. */
    static List<FileScanTask> filesIn(TableVersion table, List<ManifestFile> manifests) {
        SchemaDrift.checkReadable(table);
        table.checkFilesVisible();
        try {
            return manifests.isEmpty() ? List.of() : FileListing.in(table, manifests);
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
        table.checkFilesVisible();
        try {
            return FileListing.matching(table, filter);
        } catch (IOException | RuntimeException e) {
            throw unreadable(table, e);
        }
    }
}
