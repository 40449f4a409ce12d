package dev.growler.cluster.aggregate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.cluster.route.Feed;
import dev.growler.cluster.route.Feeds;
import dev.growler.cluster.route.QueryPlan;
import dev.growler.cluster.route.Reading;
import dev.growler.cluster.route.Router;
import dev.growler.cluster.route.Undividable;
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

    private final Feeds feeds;
    private final Router router;
    private final Workspace workspace;
    private final DuckState state;
    private final ClusterSettings settings;
    private final SqlTrees trees;
    private int tables;

    public PartialAggregates(
            Feeds feeds, Router router, Workspace workspace, DuckState state, ClusterSettings settings) {
        this.feeds = feeds;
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
        Reading original = feeds.examine(read);
        if (!original.plan().aggregates()) {
            return Optional.empty();
        } else if (original.plan().inspectsCatalog()) {
            throw new Undividable("it looks into the catalog");
        } else if (original.plan().sharesRandomValues()) {
            throw new Undividable("its WITH draws random values, which each reader would draw anew");
        } else if (!feeds.examine(read.with(trees.print(tree.get()))).plan().isSameAs(original.plan())) {
            throw new Undividable("DuckDB cannot print it back as it is");
        }
        Functions functions = Functions.of(workspace.duck());
        var partials = new ArrayList<Aggregation.Partial>();
        var refusals = new ArrayList<Undividable>();
        List<ScopedSelect> selects = ScopedSelect.allIn(tree.get());
        keepNames(selects);
        for (ScopedSelect select : selects) {
            try {
                if (SelectSplit.aggregates(select.node(), functions)) {
                    split(select, read, functions).ifPresent(partials::add);
                }
            } catch (Undividable e) {
                refusals.add(e);
            }
        }
        if (partials.isEmpty() && refusals.isEmpty()) {
            return Optional.empty();
        }
        Sql query = trees.print(tree.get());
        Reading rest = feeds.examine(read.with(query));
        if (partials.isEmpty() || bytesOutside(rest) > Math.max(settings.taskBytes(), settings.broadcastBytes())) {
            throw refusals.stream()
                    .findFirst()
                    .orElseGet(() -> new Undividable("it also reads a large table outside its aggregates"));
        } else if (!describe(query).equals(describe(read.query()))) {
            throw new Undividable("partial aggregates would change its columns");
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
    private Optional<Aggregation.Partial> split(ScopedSelect select, Read read, Functions functions) {
        Sql bare = SelectSplit.rows(select, List.of(), trees);
        describe(bare);
        if (bytesOutside(feeds.examine(read.with(bare))) <= settings.taskBytes()) {
            return Optional.empty();
        }
        var table = new PartialTable(TABLE + tables++);
        ObjectNode finish = new SelectSplit(select, table, trees, functions, this::describe).finish();
        Sql inputs = SelectSplit.rows(select, table.inputs(), trees);
        List<Analyzer.Column> columns = describe(table.over(inputs));
        Reading rows = feeds.examine(read.with(inputs));
        if (rows.read().stream().anyMatch(feed -> feed.marker().startsWith(TABLE))) {
            throw new Undividable("it joins a large table with an aggregate of one");
        }
        var partial = new Aggregation.Partial(table.name(), Router.exact(columns), router.route(rows, table::over));
        workspace.stage(table.name(), Sql.of("? LIMIT 0", table.over(inputs)));
        describe(trees.print(finish, select.withs()));
        select.node().setAll(finish);
        return Optional.of(partial);
    }

    /** Asking for a plan first keeps a wrong query from spoiling the transaction. */
    private List<Analyzer.Column> describe(Sql query) {
        if (QueryPlan.of(query, state).isEmpty()) {
            throw new Undividable("a part of it refers to names outside that part, or to an alias");
        }
        return workspace.duck().describe(query);
    }

    private static long bytesOutside(Reading reading) {
        return Feed.bytes(reading.read().stream()
                .filter(feed -> !(feed instanceof Feed.Home))
                .toList());
    }

    private static List<Read.View> withoutUnread(List<Read.View> views, Reading rest) {
        Set<List<String>> unread =
                rest.unread().stream().flatMap(feed -> feed.names().stream()).collect(Collectors.toSet());
        return views.stream()
                .map(view -> unread.contains(view.name()) && view.source() instanceof Scan scan
                        ? new Read.View(view.name(), scan.with(List.of()))
                        : view)
                .toList();
    }
}
