package dev.growler.cluster.aggregate;

import dev.growler.cluster.route.PlanInputs;
import dev.growler.cluster.route.QueryDivider;
import dev.growler.cluster.route.QueryInput;
import dev.growler.cluster.route.QueryInputs;
import dev.growler.common.Sql;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.work.ClusterSettings;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.split.IndivisibleQuery;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.QueryNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Rewrites each SELECT of a query that aggregates a large table, so that it reads what tasks have aggregated. */
public final class PartialAggregates<Q> {
    private static final String TABLE = RowAddress.HIDDEN + "_partial";

    private final QueryInputs queryInputs;
    private final BiFunction<PlanInputs, UnaryOperator<Sql>, Q> divider;
    private final Workspace workspace;
    private final DuckState state;
    private final long taskBytes;
    private final long broadcastBytes;
    private final DuckParser parser;
    private int tables;

    /**
     * The sizes are as in {@link ClusterSettings}.
     *
     * @param divider divides a query whose rows each task puts through a wrapper, or throws {@link IndivisibleQuery}
     */
    public PartialAggregates(
            QueryInputs queryInputs,
            BiFunction<PlanInputs, UnaryOperator<Sql>, Q> divider,
            Workspace workspace,
            DuckState state,
            long taskBytes,
            long broadcastBytes) {
        this.queryInputs = queryInputs;
        this.divider = divider;
        this.workspace = workspace;
        this.state = state;
        this.taskBytes = taskBytes;
        this.broadcastBytes = broadcastBytes;
        this.parser = new DuckParser(workspace.duck()::value);
    }

    /**
     * Empty if the query's own text aggregates nothing large.
     *
     * @throws IndivisibleQuery if it does, but the driver would still have to read something large
     */
    public Optional<Aggregation<Q>> plan(Read read) {
        QueryNode tree = parser.parse(read.query().text()).query();
        if (!tree.isPresent()) {
            return Optional.empty();
        }
        PlanInputs original = queryInputs.examine(read);
        if (!original.plan().aggregates()) {
            return Optional.empty();
        } else if (original.plan().inspectsCatalog()) {
            throw new IndivisibleQuery("it looks into the catalog");
        } else if (original.plan().sharesRandomValues()) {
            throw new IndivisibleQuery("its WITH draws random values, which each reader would draw anew");
        } else if (!queryInputs.examine(read.with(parser.print(tree))).plan().isSameAs(original.plan())) {
            throw new IndivisibleQuery("DuckDB cannot print it back as it is");
        }
        FunctionKinds functions = FunctionKinds.of(workspace.duck());
        var partials = new ArrayList<Aggregation.Partial<Q>>();
        var refusals = new ArrayList<IndivisibleQuery>();
        List<ScopedSelect> selects = ScopedSelect.allIn(tree);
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
        Sql query = parser.print(tree);
        PlanInputs rest = queryInputs.examine(read.with(query));
        if (partials.isEmpty() || bytesOutside(rest) > Math.max(taskBytes, broadcastBytes)) {
            throw refusals.stream()
                    .findFirst()
                    .orElseGet(() -> new IndivisibleQuery("it also reads a large table outside its aggregates"));
        } else if (!describe(query).equals(describe(read.query()))) {
            throw new IndivisibleQuery("partial aggregates would change its columns");
        }
        return Optional.of(new Aggregation<>(partials, rest.asRead(read.views()), rest.read()));
    }

    /** A column without an alias is named by its text, which changes with that of a subquery in it. */
    private void keepNames(List<ScopedSelect> selects) {
        var names = new HashMap<ParsedExpression, String>();
        selects.stream()
                .flatMap(select -> select.node().selectList().stream())
                .filter(item -> item.has(ParsedExpression.class, part -> part.is(ExpressionKind.SUBQUERY)))
                .forEach(item -> names.put(item, parser.nameOf(item)));
        names.forEach(ParsedExpression::setAlias);
    }

    /** Changes the tree only if it succeeds. */
    private Optional<Aggregation.Partial<Q>> split(ScopedSelect select, Read read, FunctionKinds functions) {
        Sql bare = SelectSplit.rows(select, List.of(), parser);
        describe(bare);
        if (bytesOutside(queryInputs.examine(read.with(bare))) <= taskBytes) {
            return Optional.empty();
        }
        var table = new PartialTable(TABLE + tables++);
        QueryNode finish = new SelectSplit(select, table, parser, functions, this::describe).finish();
        Sql inputs = SelectSplit.rows(select, table.inputs(), parser);
        List<Analyzer.Column> columns = describe(table.over(inputs));
        PlanInputs rows = queryInputs.examine(read.with(inputs));
        if (rows.read().stream().anyMatch(queryInput -> queryInput.marker().startsWith(TABLE))) {
            throw new IndivisibleQuery("it joins a large table with an aggregate of one");
        }
        var partial =
                new Aggregation.Partial<>(table.name(), QueryDivider.exact(columns), divider.apply(rows, table::over));
        workspace.stage(table.name(), Sql.of("? LIMIT 0", table.over(inputs)));
        describe(parser.print(finish, select.withs()));
        select.node().become(finish);
        return Optional.of(partial);
    }

    /** Asking for a plan first keeps a wrong query from spoiling the transaction. */
    private List<Analyzer.Column> describe(Sql query) {
        if (state.prunedPlan(query).isEmpty()) {
            throw new IndivisibleQuery("a part of it refers to names outside that part, or to an alias");
        }
        return workspace.duck().describe(query);
    }

    private static long bytesOutside(PlanInputs reading) {
        return QueryInput.bytes(reading.read().stream()
                .filter(queryInput -> !(queryInput instanceof QueryInput.Home))
                .toList());
    }
}
