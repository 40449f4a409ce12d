package dev.growler.executor.worker.read;

import dev.growler.catalog.types.DuckRows;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ChangelogOperation;
import org.apache.iceberg.FileScanTask;

/**
 * The rows that each snapshot inserted and deleted. A row that only moved to another file is neither. The files of all
 * snapshots are read in the same few scans, so the query does not grow with their number.
 */
final class ChangeLogQuery {
    private static final Sql ORDINAL = Sql.name(RowAddress.HIDDEN + "_ordinal");
    private static final Sql SNAPSHOT = Sql.name(RowAddress.HIDDEN + "_snapshot");
    private static final Sql GONE = Sql.name(RowAddress.HIDDEN + "_gone");
    private static final Sql COME = Sql.name(RowAddress.HIDDEN + "_come");

    /** A file with the deletes that it had before or after one step. */
    private record StepFile(int ordinal, FileScanTask task) {}

    private final List<Source.Step> steps;
    private final Workspace workspace;

    private ChangeLogQuery(List<Source.Step> steps, Workspace workspace) {
        this.steps = steps;
        this.workspace = workspace;
    }

    static Sql of(Source.ChangeLog log, Workspace workspace) {
        var queries = new ArrayList<>(List.of(DuckRows.none(log.schema())));
        var changes = new ChangeLogQuery(log.steps(), workspace);
        var together = new ArrayList<Integer>();
        for (int ordinal = 0; ordinal < log.steps().size(); ordinal++) {
            // A scan applies its equality deletes to all its older files, so it must hold only one snapshot's.
            if (hasEqualityDeletes(log.steps().get(ordinal))) {
                queries.addAll(changes.queries(List.of(ordinal)));
            } else {
                together.add(ordinal);
            }
        }
        queries.addAll(changes.queries(together));
        return Sql.join(" UNION ALL ", queries);
    }

    private static boolean hasEqualityDeletes(Source.Step step) {
        return Stream.concat(step.before().files().stream(), step.after().files().stream())
                .anyMatch(Source.Counted::mustOpen);
    }

    private List<Sql> queries(List<Integer> ordinals) {
        var appended = new ArrayList<StepFile>();
        var before = new ArrayList<StepFile>();
        var after = new ArrayList<StepFile>();
        var removed = new ArrayList<StepFile>();
        var added = new ArrayList<StepFile>();
        for (int ordinal : ordinals) {
            Source.Step step = steps.get(ordinal);
            List<FileScanTask> old = step.before().files();
            List<FileScanTask> current = step.after().files();
            for (int i = 0; i < old.size(); i++) {
                (i < step.shared() ? before : removed).add(new StepFile(ordinal, old.get(i)));
            }
            for (int i = 0; i < current.size(); i++) {
                (i < step.shared() ? after : old.isEmpty() ? appended : added)
                        .add(new StepFile(ordinal, current.get(i)));
            }
        }
        int shared = before.size();
        before.addAll(removed);
        after.addAll(added);
        var queries = new ArrayList<Sql>();
        if (!appended.isEmpty()) {
            queries.add(labelled(
                    withSteps(new ScanQuery(scan(appended), workspace).all(), appended), ChangelogOperation.INSERT));
        }
        if (!before.isEmpty()) {
            queries.add(Sql.of(
                    "(WITH ? AS MATERIALIZED (?), ? AS MATERIALIZED (?) ? UNION ALL ?)",
                    GONE,
                    withSteps(missing(scan(before), scan(after), shared), before),
                    COME,
                    withSteps(missing(scan(after), scan(before), shared), after),
                    labelled(except(GONE, COME), ChangelogOperation.DELETE),
                    labelled(except(COME, GONE), ChangelogOperation.INSERT)));
        }
        return queries;
    }

    private Scan scan(List<StepFile> files) {
        return steps.get(0).after().with(files.stream().map(StepFile::task).toList());
    }

    /** The rows of one side that are not at the same address on the other. Both start with the same files. */
    private Sql missing(Scan side, Scan other, int shared) {
        var rows = new ScanQuery(side, workspace);
        var queries = new ArrayList<>(List.of(
                rows.of(IntStream.range(shared, side.files().size()).boxed().toList())));
        var byValue = new ArrayList<Integer>();
        var byPosition = new ArrayList<Integer>();
        for (int file = 0; file < shared; file++) {
            (Source.Counted.mustOpen(other.files().get(file)) ? byValue : byPosition).add(file);
        }
        if (!byValue.isEmpty()) {
            queries.add(Sql.of(
                    "FROM (?) AS side ANTI JOIN (?) AS other USING (?)",
                    rows.of(byValue),
                    new ScanQuery(other, workspace).of(byValue),
                    RowAddress.KEY));
        }
        PositionDeletes.of(other, byPosition, workspace).ifPresent(deleted -> {
            // Mostly the later side has all of the earlier one's positions. With none left, DuckDB skips the scan.
            Sql others = PositionDeletes.of(side, byPosition, workspace)
                    .map(own -> Sql.of("? EXCEPT ?", deleted, own))
                    .orElse(deleted);
            queries.add(Sql.of(
                    "FROM (?) AS side SEMI JOIN (?) AS other USING (?)", rows.of(byPosition), others, RowAddress.KEY));
        });
        return Sql.join(" UNION ALL ", queries);
    }

    /** The table's columns of addressed rows, and then the ordinal and the snapshot of each row's file. */
    private Sql withSteps(Sql rows, List<StepFile> files) {
        return Sql.of(
                "SELECT ?, ?, ? FROM (?) AS changed JOIN (SELECT unnest(range(?)) AS ?, unnest(?) AS ?, unnest(?) AS ?) AS steps USING (?)",
                Sql.list(
                        steps.get(0).after().schema().columns(),
                        column -> Sql.of("changed.?", Sql.name(column.name()))),
                ORDINAL,
                SNAPSHOT,
                rows,
                Sql.number(files.size()),
                RowAddress.FILE,
                ParquetFiles.numbers(files, StepFile::ordinal),
                ORDINAL,
                ParquetFiles.numbers(files, file -> steps.get(file.ordinal()).snapshot()),
                SNAPSHOT,
                RowAddress.FILE);
    }

    /** Rows are compared as bytes too, since to SQL the two zeros are equal, and under a collation so is other text. */
    private static Sql except(Sql rows, Sql others) {
        Sql side = Sql.name(RowAddress.HIDDEN + "_row");
        Sql exact = Sql.name(RowAddress.HIDDEN + "_exact");
        UnaryOperator<Sql> keyed =
                table -> Sql.of("SELECT *, encode(CAST(? AS VARCHAR)) AS ? FROM ? AS ?", side, exact, table, side);
        return Sql.of("SELECT * EXCLUDE (?) FROM (? EXCEPT ALL ?)", exact, keyed.apply(rows), keyed.apply(others));
    }

    private static Sql labelled(Sql rows, ChangelogOperation operation) {
        return Sql.of(
                "SELECT * EXCLUDE (?, ?), ?, CAST(? AS INTEGER), ? FROM (?)",
                ORDINAL,
                SNAPSHOT,
                Sql.string(operation.name()),
                ORDINAL,
                SNAPSHOT,
                rows);
    }
}
