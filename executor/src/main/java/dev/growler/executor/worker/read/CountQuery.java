package dev.growler.executor.worker.read;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.Source;
import java.util.List;
import java.util.stream.IntStream;

/** As many rows of NULLs as a scan has rows, by its manifests and its delete files. */
final class CountQuery {
    private CountQuery() {}

    static Sql of(Source.Counted source, Workspace workspace) {
        Scan scan = source.scan();
        List<Integer> unopened = IntStream.range(0, scan.files().size())
                .filter(file -> !Source.Counted.mustOpen(scan.files().get(file)))
                .boxed()
                .toList();
        long rows = unopened.stream()
                        .mapToLong(file -> scan.files().get(file).file().recordCount())
                        .sum()
                - PositionDeletes.of(scan, unopened, workspace)
                        .map(deleted -> count(Sql.of("SELECT DISTINCT ? FROM (?)", RowAddress.KEY, deleted), workspace))
                        .orElse(0L);
        if (unopened.size() < scan.files().size()) {
            rows += count(new ScanQuery(source.opened(), workspace).all(), workspace);
        }
        return Sql.of(
                "SELECT ? FROM range(?)",
                Sql.list(
                        scan.schema().columns(),
                        column -> Sql.of("CAST(NULL AS ?) AS ?", DuckTypes.of(column.type()), Sql.name(column.name()))),
                Sql.number(rows));
    }

    private static long count(Sql rows, Workspace workspace) {
        return Long.parseLong(workspace.duck().value(Sql.of("SELECT count(*) FROM (?)", rows)));
    }
}
