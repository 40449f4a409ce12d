package dev.growler.cluster.aggregate;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.split.IndivisibleQuery;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.QueryNode;
import dev.growler.planner.tree.TableRef;
import dev.growler.planner.tree.TreeNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One SELECT that aggregates, as the rows that tasks aggregate and the SELECT that finishes their work. */
final class SelectSplit {

    private final ScopedSelect select;
    private final DuckParser parser;
    private final FunctionKinds functions;
    private final PartialTable table;
    private final Function<Sql, List<Analyzer.Column>> describe;
    private final Grouping grouping;

    /** The function refuses a query that does not stand by itself. */
    SelectSplit(
            ScopedSelect select,
            PartialTable table,
            DuckParser parser,
            FunctionKinds functions,
            Function<Sql, List<Analyzer.Column>> describe) {
        this.select = select;
        this.table = table;
        this.parser = parser;
        this.functions = functions;
        this.describe = describe;
        if (select.node().selectList().stream().anyMatch(item -> item.is(ExpressionKind.STAR))) {
            throw new IndivisibleQuery("it groups, and selects *");
        }
        Set<String> columns = describe.apply(rows(select, List.of(parser.expression(Sql.of("*"))), parser)).stream()
                .map(column -> Names.fold(column.name()))
                .collect(Collectors.toSet());
        this.grouping = new Grouping(select.node(), columns, functions, table);
    }

    static boolean aggregates(QueryNode select, FunctionKinds functions) {
        return !select.groupBy().isEmpty()
                || select.groupsByAll()
                || select.afterGrouping().stream().anyMatch(functions::hasAggregate);
    }

    /** The rows that are aggregated, with these expressions for columns. */
    static Sql rows(ScopedSelect select, List<ParsedExpression> columns, DuckParser parser) {
        var items = new ArrayList<ParsedExpression>();
        for (ParsedExpression column : columns.isEmpty() ? List.of(parser.expression(Sql.TRUE)) : columns) {
            // An alias of the user's could take the place of a column that WHERE lacks.
            items.add(column.withAlias(column.is(ExpressionKind.STAR) ? "" : RowAddress.HIDDEN + items.size()));
        }
        return parser.print(select.node().ungrouped(items), select.withs());
    }

    /** The SELECT over the partial table. This gives that its columns. */
    QueryNode finish() {
        TableRef partial = parser.parse(
                        Sql.of("FROM temp.main.?", Sql.name(table.name())).text())
                .query()
                .from();
        QueryNode finish = select.node().regrouped(partial, this::finished);
        List<ParsedExpression> written = select.node().selectList();
        List<ParsedExpression> items = finish.selectList();
        for (int i = 0; i < items.size(); i++) {
            if (!items.get(i).isCopyOf(written.get(i))) {
                items.get(i).setAlias(parser.nameOf(written.get(i)));
            }
        }
        return finish;
    }

    private TreeNode finished(TreeNode node) {
        if (!(node instanceof ParsedExpression part)) {
            return node instanceof QueryNode ? node : node.map(this::finished);
        }
        Optional<Sql> group = grouping.columnFor(part);
        if (group.isPresent()) {
            return parser.expression(group.get());
        } else if (functions.isMacro(part)) {
            throw new IndivisibleQuery("the macro %s might hide an aggregate".formatted(part.function()));
        } else if (functions.isAggregate(part)) {
            if (part.has(ParsedExpression.class, ParsedExpression::isColumns)) {
                throw new IndivisibleQuery("it aggregates COLUMNS");
            }
            return parser.expression(table.finish(part));
        } else if (isOrderByAll(part)) {
            return part;
        } else if (Set.of(ExpressionKind.LAMBDA, ExpressionKind.POSITIONAL_REFERENCE, ExpressionKind.STAR)
                .contains(part.kind())) {
            throw new IndivisibleQuery("it has a lambda, COLUMNS or a column's number outside its aggregates");
        } else if (part.is(ExpressionKind.SUBQUERY)) {
            // One that refers to this SELECT could hold an aggregate of its rows.
            var unused = describe.apply(parser.print(part.subquery(), select.innerWiths()));
        }
        return part.map(this::finished);
    }

    private boolean isOrderByAll(ParsedExpression term) {
        return term.is(ExpressionKind.STAR)
                && !term.body().isPresent()
                && select.node().walk().anyMatch(node -> node.sortKeys().contains(term));
    }
}
