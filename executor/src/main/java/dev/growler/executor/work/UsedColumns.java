package dev.growler.executor.work;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.Source;
import dev.growler.planner.split.QueryPlan;
import dev.growler.planner.tree.PlanAnswer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Asks DuckDB which columns of its scans a query uses, so that no other is fetched. Each column of a stand-in holds a
 * mark, and the marks that are left once DuckDB has pruned the plan are the answer.
 */
public final class UsedColumns {
    private static final String MARK = RowAddress.HIDDEN + "_use_";
    private static final Pattern MARKS = Pattern.compile(MARK + "(\\d+)_(\\d+)_");

    /** DuckDB gives the pruned plan of a correlated subquery only after the second list's work. */
    private static final List<Sql> OPTIMIZERS = List.of(
            Sql.of("'unused_columns'"),
            Sql.of("'unused_columns', 'deliminator', 'cte_inlining', 'statistics_propagation'"));

    private record Usage(List<Set<Integer>> ids, boolean showsScanOrder) {}

    private UsedColumns() {}

    /** The ids for each view of the read, by its position. Empty if DuckDB cannot tell. */
    public static Optional<List<Set<Integer>>> of(Read read, Workspace workspace, DuckState state) {
        return usage(read, workspace, state).map(Usage::ids);
    }

    /** As {@link #of}, but also empty if the query {@linkplain QueryPlan#showsScanOrder shows the order} in which rows are scanned. */
    public static Optional<List<Set<Integer>>> ifAnyOrderServes(Read read, Workspace workspace, DuckState state) {
        return usage(read, workspace, state)
                .filter(usage -> !usage.showsScanOrder())
                .map(Usage::ids);
    }

    private static Optional<Usage> usage(Read read, Workspace workspace, DuckState state) {
        List<Read.View> views = read.views();
        for (int i = 0; i < views.size(); i++) {
            workspace.defineView(views.get(i).name(), standIn(views.get(i).source(), i));
        }
        return state.recall(workspace, read.query(), List.of(UsedColumns.class, views.size()), () -> find(read, state));
    }

    private static Optional<Usage> find(Read read, DuckState state) {
        List<Read.View> views = read.views();
        List<Set<Integer>> used =
                views.stream().<Set<Integer>>map(view -> new HashSet<>()).toList();
        Optional<String> pruned = OPTIMIZERS.stream()
                .map(optimizers -> state.plan(read.query(), optimizers))
                .filter(answer -> answer.startsWith("{\"error\":false"))
                .findFirst();
        if (pruned.isEmpty()) {
            return Optional.empty();
        }
        String plan = pruned.get();
        MARKS.matcher(plan)
                .results()
                .filter(mark -> mark.group(1).length() < 9
                        && mark.group(2).length() < 10
                        && Integer.parseInt(mark.group(1)) < used.size())
                .forEach(mark -> used.get(Integer.parseInt(mark.group(1))).add(Integer.valueOf(mark.group(2))));
        for (int i = 0; i < views.size(); i++) {
            // Of a union from which no column is needed, DuckDB reads the first.
            if (used.get(i).isEmpty() && plan.contains(MARK + i + "_table")) {
                used.get(i).add(views.get(i).source().schema().columns().get(0).fieldId());
            }
        }
        return Optional.of(new Usage(
                used.stream().map(Set::copyOf).toList(),
                new PlanAnswer(plan)
                        .plan()
                        .map(root -> new QueryPlan(root).showsScanOrder())
                        .orElse(true)));
    }

    private static Sql standIn(Source source, int number) {
        var columns = new ArrayList<Sql>();
        source.schema()
                .columns()
                .forEach(column -> columns.add(Sql.of(
                        "CAST(? || mark AS ?) AS ?",
                        Sql.string(MARK + number + "_" + column.fieldId() + "_"),
                        DuckTypes.of(column.type()),
                        Sql.name(column.name()))));
        if (source instanceof Scan scan && scan.addressed()) {
            RowAddress.columns().forEach(name -> columns.add(Sql.of("CAST(length(mark) AS BIGINT) AS ?", name)));
        }
        return Sql.of(
                "SELECT ? FROM repeat_row(?, num_rows = 1000) AS stand_in(mark)",
                Sql.list(columns),
                Sql.string(MARK + number + "_table"));
    }
}
