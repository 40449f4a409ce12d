package dev.growler.executor.decoded;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.storage.LocalCopies;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.table.TableVersion;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.read.ScanPlanner;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.PropertyUtil;

/** One scan of a query, with the columns that the query uses. */
record DecodedScan(TableVersion table, Scan scan, List<LiveFile> files, Set<StoredColumn> columns) {
    static DecodedScan of(TableVersion table, Scan scan, Predicate<StoredColumn> isUsed) {
        return new DecodedScan(table, scan, LiveFile.of(scan), StoredColumn.among(scan, isUsed));
    }

    /** A copy has flat columns, and holds each file once. */
    boolean canBeDecoded() {
        return !columns.isEmpty()
                && columns.stream().allMatch(column -> column.type().isPrimitiveType())
                && new HashSet<>(files).size() == files.size();
    }

    String uuid() {
        return table.metadata().uuid();
    }

    long rows() {
        return rowsOf(scan);
    }

    long values() {
        return rows() * columns.size();
    }

    static long rowsOf(Scan scan) {
        return scan.files().stream()
                .mapToLong(task -> task.file().recordCount())
                .sum();
    }

    /** The part of it that a copy lacks. */
    DecodedScan without(DecodedCopy copy) {
        List<Integer> rest = IntStream.range(0, files.size())
                .filter(i -> !copy.files().containsKey(files.get(i)))
                .boxed()
                .toList();
        return new DecodedScan(
                table,
                scan.with(rest.stream().map(scan.files()::get).toList()),
                rest.stream().map(files::get).toList(),
                columns);
    }

    /** The files to decode for it: the whole table's if it reads most of them. A partition's lie together. */
    Scan widened() {
        long all = PropertyUtil.propertyAsLong(
                requireNonNullElse(requireNonNull(table.snapshot()).summary(), Map.of()),
                SnapshotSummary.TOTAL_RECORDS_PROP,
                Long.MAX_VALUE);
        Scan wide = all <= 2 * rows() ? ScanPlanner.plan(table, Expressions.alwaysTrue(), false) : scan;
        return wide.with((isLocal(wide) && of(table, wide, columns::contains).canBeDecoded() ? wide : scan)
                .files().stream()
                        .sorted(Comparator.comparing(
                                task -> LocalCopies.of(scan.io(), task.file().location())
                                        .getParent()))
                        .toList());
    }

    static boolean isLocal(Scan scan) {
        return scan.files().stream()
                .allMatch(task -> LocalPaths.isLocal(task.file().location())
                        && task.deletes().stream().allMatch(deletes -> LocalPaths.isLocal(deletes.location())));
    }
}
