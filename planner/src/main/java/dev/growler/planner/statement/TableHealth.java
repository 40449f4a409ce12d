package dev.growler.planner.statement;

import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.change.UpkeepRules;
import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.read.Retention;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.report.Report;
import dev.growler.planner.text.NameText;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.ScanTaskUtil;

/** The rows of {@code table_health()}. They come from metadata alone. */
final class TableHealth {
    /** A file under this size costs more to open than to read. */
    private static final long SMALL_BYTES = 32L << 20;

    private static final int MOST_SMALL_FILES = 10;
    private static final double MOST_DELETED = 0.1;

    private TableHealth() {}

    static Sql query(Scope scope) {
        var report = new Report(
                Report.text("table_name"),
                Report.number("data_files"),
                Report.number("small_files"),
                Report.number("delete_files"),
                new Report.Column("deleted_share", Types.DoubleType.get()),
                Report.number("snapshots"),
                Report.number("live_bytes"),
                Report.number("reclaimable_bytes"),
                Report.text("upkeep"),
                Report.text("advice"));
        for (TableIdentifier table : scope.catalog().tablesBelow(Namespace.empty())) {
            String name = NameText.of(Scope.path(table).stream().skip(1));
            try {
                add(scope.load(table), name, report);
            } catch (GrowlerException | NotFoundException | UncheckedIOException e) {
                if (e instanceof GrowlerException known && known.state() == SqlState.CANCELLED) {
                    throw e;
                }
                report.add(table.toString(), null, null, null, null, null, null, null, null, "CHECK TABLE " + name);
            }
        }
        return report.query();
    }

    private static void add(TableVersion table, String name, Report report) {
        TableMetadata metadata = table.metadata();
        Scan scan = ScanPlanner.plan(table, Expressions.alwaysTrue(), false);
        long smallBytes = Math.min(SMALL_BYTES, WriteLayout.of(metadata).fileBytes() / 2);
        LongSummaryStatistics small = scan.partitions().stream()
                .mapToLong(partition -> partition.stream()
                        .filter(task -> task.length() < smallBytes)
                        .count())
                .filter(count -> count > 1)
                .summaryStatistics();
        DeleteFileSet deletes = DeleteFileSet.create();
        scan.files().forEach(task -> deletes.addAll(task.deletes()));
        long rows = scan.files().stream()
                .mapToLong(task -> task.file().recordCount())
                .sum();
        double deleted = Math.min(
                1, (double) deletes.stream().mapToLong(DeleteFile::recordCount).sum() / Math.max(1, rows));

        Map<String, Long> history = sizes(table, metadata.snapshots());
        history.keySet()
                .removeAll(sizes(
                                table,
                                metadata.refs().values().stream()
                                        .map(ref -> metadata.snapshot(ref.snapshotId()))
                                        .toList())
                        .keySet());
        history.keySet().removeAll(AdoptedFiles.read(metadata, table.io()));
        String advice = small.getMax() > MOST_SMALL_FILES || deleted >= MOST_DELETED
                ? "OPTIMIZE " + name
                : hasExpired(table) ? "VACUUM " + name : null;
        report.add(
                table.id().toString(),
                (long) scan.files().size(),
                small.getSum(),
                (long) deletes.size(),
                deleted,
                (long) metadata.snapshots().size(),
                scan.bytes()
                        + deletes.stream()
                                .mapToLong(ScanTaskUtil::contentSizeInBytes)
                                .sum(),
                history.values().stream().mapToLong(Long::longValue).sum(),
                UpkeepRules.isAutomatic(metadata.properties()) ? UpkeepRules.AUTO : UpkeepRules.OFF,
                advice);
    }

    private static boolean hasExpired(TableVersion table) {
        return table.metadata().propertyAsBoolean(TableProperties.GC_ENABLED, true)
                && Retention.kept(table, Retention.of(table)).snapshots().size()
                        < table.metadata().snapshots().size();
    }

    /** The manifests, data files and delete files of some snapshots, with their sizes. */
    private static Map<String, Long> sizes(TableVersion table, List<Snapshot> snapshots) {
        var sizes = new HashMap<String, Long>();
        for (Snapshot snapshot : snapshots) {
            for (ManifestFile manifest : snapshot.allManifests(table.io())) {
                if (sizes.put(manifest.path(), manifest.length()) == null) {
                    TableFiles.read(
                            manifest,
                            table.metadata(),
                            table.io(),
                            file -> sizes.put(file.location(), file.fileSizeInBytes()));
                }
            }
        }
        return sizes;
    }
}
