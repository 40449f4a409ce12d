package dev.growler.planner.statement;

import dev.growler.catalog.change.RowCounts;
import dev.growler.catalog.change.Runs;
import dev.growler.catalog.change.UpkeepRules;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.report.Report;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** The rows of {@code runs()}: each run that a snapshot of the catalog names, the latest first. */
final class RunListing {
    private RunListing() {}

    static Sql query(PlanContext context) {
        var parts = new Report(
                Report.text("run_id"),
                Report.text("script"),
                Report.text("table_name"),
                Report.number("first"),
                Report.number("last"),
                Report.number("snapshots"),
                Report.number("inserted"),
                Report.number("updated"),
                Report.number("deleted"));
        for (TableIdentifier table : context.catalog().tablesBelow(Namespace.empty())) {
            snapshotsOf(table, context).stream()
                    .filter(snapshot -> Runs.of(snapshot).isPresent() && !UpkeepRules.madeIt(snapshot))
                    .collect(Collectors.groupingBy(snapshot -> Runs.of(snapshot).orElseThrow()))
                    .forEach((run, snapshots) -> {
                        LongSummaryStatistics times = snapshots.stream()
                                .mapToLong(Snapshot::timestampMillis)
                                .summaryStatistics();
                        RowCounts rows = snapshots.stream().map(RowCounts::of).reduce(RowCounts.NONE, RowCounts::plus);
                        parts.add(
                                run,
                                Runs.scriptOf(snapshots.get(0)).orElse(null),
                                table.toString(),
                                times.getMin(),
                                times.getMax(),
                                times.getCount(),
                                rows.inserted(),
                                rows.updated(),
                                rows.deleted());
                    });
        }
        return Sql.of("""
                SELECT run_id, min(script) AS script,
                       make_timestamptz(min(first) * 1000) AS started_at, make_timestamptz(max(last) * 1000) AS finished_at,
                       list(table_name ORDER BY table_name ASC) AS tables, CAST(sum(snapshots) AS BIGINT) AS snapshots,
                       CAST(sum(inserted) AS BIGINT) AS rows_inserted, CAST(sum(updated) AS BIGINT) AS rows_updated,
                       CAST(sum(deleted) AS BIGINT) AS rows_deleted
                FROM (?) GROUP BY run_id ORDER BY finished_at DESC
                """, parts.query());
    }

    private static List<Snapshot> snapshotsOf(TableIdentifier table, PlanContext context) {
        try {
            return context.catalog().load(table).metadata().snapshots();
        } catch (GrowlerException e) {
            if (e.state() == SqlState.CANCELLED || e.state() == SqlState.CONFLICT) {
                throw e;
            }
            context.addNotice("runs() leaves out table %s. %s".formatted(table, e.getMessage()));
            return List.of();
        }
    }
}
