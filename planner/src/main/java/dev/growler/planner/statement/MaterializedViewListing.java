package dev.growler.planner.statement;

import dev.growler.catalog.table.Materialization;
import dev.growler.common.Sql;
import dev.growler.planner.derived.Freshness;
import dev.growler.planner.derived.MaterializedView;
import dev.growler.planner.derived.QuerySettings;
import dev.growler.planner.derived.RefreshRecord;
import dev.growler.planner.report.Report;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;

/** The rows of {@code materialized_views()}. They come from metadata alone. */
final class MaterializedViewListing {
    private MaterializedViewListing() {}

    static Sql query(PlanContext context) {
        var report = new Report(
                Report.text("view_name"),
                new Report.Column("stale", Types.BooleanType.get()),
                Report.text("last_refresh_mode"),
                Report.text("last_refresh_reason"),
                new Report.Column("last_refresh_time", Types.TimestampType.withZone()),
                Report.number("rows_inserted"),
                Report.number("rows_deleted"),
                Report.text("sources"),
                Report.text("query"));
        var lineage = new Lineage(context);
        QuerySettings settings = QuerySettings.of(context.lookup());
        List<MaterializedView> views = MaterializedView.allBelow(Namespace.empty(), context.catalog());
        Set<TableIdentifier> stale = views.stream()
                .filter(view -> new Freshness(view, context.catalog(), settings).isStale())
                .map(MaterializedView::id)
                .collect(Collectors.toCollection(HashSet::new));
        lineage.downFrom(Set.copyOf(stale)).forEach(view -> stale.add(view.id()));
        for (MaterializedView view : views) {
            Optional<RefreshRecord> last = view.lastRefresh();
            report.add(
                    view.id().toString(),
                    stale.contains(view.id()),
                    last.map(record -> record.reason().isPresent() ? "full" : "incremental")
                            .orElse(null),
                    last.flatMap(RefreshRecord::reason).orElse(null),
                    last.map(record -> record.time().toEpochMilli() * 1000).orElse(null),
                    view.summary(Materialization.INSERTED).map(Long::valueOf).orElse(null),
                    view.summary(Materialization.DELETED).map(Long::valueOf).orElse(null),
                    lineage.sourcesOf(view).stream()
                            .map(TableIdentifier::toString)
                            .sorted()
                            .collect(Collectors.joining("\0")),
                    view.query());
        }
        return Sql.of(
                "SELECT * REPLACE (list_filter(split(sources, chr(0)), lambda name: name <> '') AS sources) FROM (?)",
                report.query());
    }
}
