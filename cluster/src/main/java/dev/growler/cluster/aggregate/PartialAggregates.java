package dev.growler.cluster.aggregate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.cluster.route.IndivisibleQuery;
import dev.growler.cluster.route.PlanInputs;
import dev.growler.cluster.route.QueryDivider;
import dev.growler.cluster.route.QueryInput;
import dev.growler.cluster.route.QueryInputs;
import dev.growler.cluster.route.QueryPlan;
import dev.growler.common.Sql;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.work.ClusterSettings;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Rewrites each SELECT of a query that aggregates a large table, so that it reads what tasks have aggregated. */
public final class PartialAggregates {
    private static final String TABLE = RowAddress.HIDDEN + "_partial";

    private final QueryInputs queryInputs;
    private final QueryDivider router;
    private final Workspace workspace;
    private final DuckState state;
    private final ClusterSettings settings;
    private final SqlTrees trees;
    private int tables;

    public PartialAggregates(
            QueryInputs queryInputs,
            QueryDivider router,
            Workspace workspace,
            DuckState state,
            ClusterSettings settings) {
        this.queryInputs = queryInputs;
        this.router = router;
        this.workspace = workspace;
        this.state = state;
        this.settings = settings;
        this.trees = new SqlTrees(workspace.duck());
    }

    /**
     * Empty if the query's own text aggregates nothing large.
     *
     * @throws Undividable if it does, but the driver would still have to read something large
     */
    public Optional<Aggregation> plan(Read read) {
        Optional<ObjectNode> tree = trees.parse(read.query());
        if (tree.isEmpty()) {
            return Optional.empty();
        }
        PlanInputs original = queryInputs.examine(read);
        if (!original.plan().aggregates()) {
            return Optional.empty();
        } else if (original.plan().inspectsCatalog()) {
            throw new IndivisibleQuery("it looks into the catalog");
        } else if (original.plan().sharesRandomValues()) {
            throw new IndivisibleQuery("its WITH draws random values, which each reader would draw anew");
        } else if (!queryInputs
                .examine(read.with(trees.print(tree.get())))
                .plan()
                .isSameAs(original.plan())) {
            throw new IndivisibleQuery("DuckDB cannot print it back as it is");
        }
        FunctionKinds functions = FunctionKinds.of(workspace.duck());
        var partials = new ArrayList<Aggregation.Partial>();
        var refusals = new ArrayList<IndivisibleQuery>();
        List<ScopedSelect> selects = ScopedSelect.allIn(tree.get());
        keepNames(selects);
        for (ScopedSelect select : selects) {
            try {
                if (SelectSplit.aggregates(select.node(), functions)) {
                    split(select, read, functions).ifPresent(partials::add);
                }
            } catch (IndivisibleQuery e) {
                refusals.add(e);
            }
        }
        if (partials.isEmpty() && refusals.isEmpty()) {
            return Optional.empty();
        }
        Sql query = trees.print(tree.get());
        PlanInputs rest = queryInputs.examine(read.with(query));
        if (partials.isEmpty() || bytesOutside(rest) > Math.max(settings.taskBytes(), settings.broadcastBytes())) {
            throw refusals.stream()
                    .findFirst()
                    .orElseGet(() -> new IndivisibleQuery("it also reads a large table outside its aggregates"));
        } else if (!describe(query).equals(describe(read.query()))) {
            throw new IndivisibleQuery("partial aggregates would change its columns");
        }
        return Optional.of(new Aggregation(partials, new Read(query, withoutUnread(read.views(), rest)), rest.read()));
    }

    /** A column without an alias is named by its text, which changes with that of a subquery in it. */
    private void keepNames(List<ScopedSelect> selects) {
        var names = new IdentityHashMap<ObjectNode, String>();
        selects.stream()
                .flatMap(select -> select.node().path("select_list").valueStream())
                .filter(item -> QueryPlan.objects(item)
                        .anyMatch(node -> SqlTrees.classOf(node).equals("SUBQUERY")))
                .forEach(item -> names.put((ObjectNode) item, trees.nameOf(item)));
        names.forEach((item, name) -> item.put("alias", name));
    }

    /** Changes the tree only if it succeeds. */
    private Optional<Aggregation.Partial> split(ScopedSelect select, Read read, FunctionKinds functions) {
        Sql bare = SelectSplit.rows(select, List.of(), trees);
        describe(bare);
        if (bytesOutside(queryInputs.examine(read.with(bare))) <= settings.taskBytes()) {
            return Optional.empty();
        }
        var table = new PartialTable(TABLE + tables++);
        ObjectNode finish = new SelectSplit(select, table, trees, functions, this::describe).finish();
        Sql inputs = SelectSplit.rows(select, table.inputs(), trees);
        List<Analyzer.Column> columns = describe(table.over(inputs));
        PlanInputs rows = queryInputs.examine(read.with(inputs));
        if (rows.read().stream().anyMatch(queryInput -> queryInput.marker().startsWith(TABLE))) {
            throw new IndivisibleQuery("it joins a large table with an aggregate of one");
        }
        var partial =
                new Aggregation.Partial(table.name(), QueryDivider.exact(columns), router.route(rows, table::over));
        workspace.stage(table.name(), Sql.of("? LIMIT 0", table.over(inputs)));
        describe(trees.print(finish, select.withs()));
        select.node().setAll(finish);
        return Optional.of(partial);
    }

    /** Asking for a plan first keeps a wrong query from spoiling the transaction. */
    private List<Analyzer.Column> describe(Sql query) {
        if (QueryPlan.of(query, state).isEmpty()) {
            throw new IndivisibleQuery("a part of it refers to names outside that part, or to an alias");
        }
        return workspace.duck().describe(query);
    }

    private static long bytesOutside(PlanInputs reading) {
        return QueryInput.bytes(reading.read().stream()
                .filter(queryInput -> !(queryInput instanceof QueryInput.Home))
                .toList());
    }

    private static List<Read.View> withoutUnread(List<Read.View> views, PlanInputs rest) {
        Set<List<String>> unread = rest.unread().stream()
                .flatMap(queryInput -> queryInput.names().stream())
                .collect(Collectors.toSet());
        return views.stream()
                .map(view -> unread.contains(view.name()) && view.source() instanceof Scan scan
                        ? new Read.View(view.name(), scan.with(List.of()))
                        : view)
                .toList();
    }
}
