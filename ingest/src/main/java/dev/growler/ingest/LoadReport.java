package dev.growler.ingest;

import dev.growler.catalog.change.RowCounts;
import dev.growler.common.Sql;
import dev.growler.ingest.load.TableLoad;
import dev.growler.planner.report.Report;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The result of a COPY INTO: one row for each table, over all of its batches. */
final class LoadReport {
    record Line(
            TableLoad.Tally tally,
            RowCounts rows,
            @Nullable Long snapshot,
            @Nullable String metadata) {
        private Line then(Line later) {
            return new Line(tally.plus(later.tally), rows.plus(later.rows), later.snapshot, later.metadata);
        }
    }

    private final Map<TableIdentifier, Line> lines = new LinkedHashMap<>();

    void add(TableIdentifier table, Line line) {
        lines.merge(table, line, Line::then);
    }

    Sql query() {
        var report = new Report(
                Report.text("table_name"),
                Report.number("files_loaded"),
                Report.number("files_skipped"),
                Report.number("rows_inserted"),
                Report.number("rows_updated"),
                Report.number("rows_deleted"),
                Report.number("rows_rejected"),
                Report.number("snapshot_id"),
                Report.text("metadata_location"));
        lines.forEach((table, line) -> report.add(
                table.toString(),
                line.tally().filesLoaded(),
                line.tally().filesSkipped(),
                line.rows().inserted(),
                line.rows().updated(),
                line.rows().deleted() + line.tally().discarded(),
                line.tally().rejected(),
                line.snapshot(),
                line.metadata()));
        return report.query();
    }
}
