package dev.growler.cluster.aggregate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.cluster.route.IndivisibleQuery;
import dev.growler.cluster.route.QueryPlan;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.RowAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One SELECT that aggregates, as the rows that tasks aggregate and the SELECT that finishes their work. */
final class SelectSplit {
    /** The clauses that are evaluated for each group. */
    private static final List<String> AFTER_GROUPING =
            List.of("select_list", "group_expressions", "having", "qualify", "modifiers");

    private final ScopedSelect select;
    private final SqlTrees trees;
    private final FunctionKinds functions;
    private final PartialTable table;
    private final Function<Sql, List<Analyzer.Column>> describe;
    private final Grouping grouping;
    private final ObjectNode finish;

    /** The function refuses a query that does not stand by itself. */
    SelectSplit(
            ScopedSelect select,
            PartialTable table,
            SqlTrees trees,
            FunctionKinds functions,
            Function<Sql, List<Analyzer.Column>> describe) {
        this.select = select;
        this.table = table;
        this.trees = trees;
        this.functions = functions;
        this.describe = describe;
        if (select.node()
                .path("select_list")
                .valueStream()
                .anyMatch(item -> SqlTrees.classOf(item).equals("STAR"))) {
            throw new IndivisibleQuery("it groups, and selects *");
        }
        Set<String> columns = describe.apply(rows(select, List.of(trees.expression(Sql.of("*"))), trees)).stream()
                .map(column -> Names.fold(column.name()))
                .collect(Collectors.toSet());
        this.grouping = new Grouping(select.node(), columns, functions, table);
        this.finish = select.node().deepCopy();
    }

    static boolean aggregates(JsonNode select, FunctionKinds functions) {
        return !select.path("group_expressions").isEmpty()
                || select.path("aggregate_handling").asText().equals("FORCE_AGGREGATES")
                || AFTER_GROUPING.stream().anyMatch(clause -> functions.hasAggregate(select.path(clause)));
    }

    /** The rows that are aggregated, with these expressions for columns. */
    static Sql rows(ScopedSelect select, List<JsonNode> columns, SqlTrees trees) {
        ObjectNode rows = select.node().deepCopy();
        ArrayNode list = rows.putArray("select_list");
        for (JsonNode column : columns.isEmpty() ? List.of(trees.expression(Sql.TRUE)) : columns) {
            // An alias of the user's could take the place of a column that WHERE lacks.
            list.add(column.<ObjectNode>deepCopy()
                    .put("alias", SqlTrees.classOf(column).equals("STAR") ? "" : RowAddress.HIDDEN + list.size()));
        }
        List.of("group_expressions", "group_sets", "modifiers").forEach(rows::putArray);
        rows.putNull("having").putNull("qualify").put("aggregate_handling", "STANDARD_HANDLING");
        return trees.print(rows, select.withs());
    }

    /** The SELECT over the partial table. This gives that its columns. */
    ObjectNode finish() {
        AFTER_GROUPING.forEach(clause -> finish.set(clause, finished(finish.get(clause))));
        for (int i = 0; i < finish.path("select_list").size(); i++) {
            JsonNode item = select.node().path("select_list").path(i);
            if (!item.equals(finish.path("select_list").path(i))) {
                ((ObjectNode) finish.path("select_list").path(i)).put("alias", trees.nameOf(item));
            }
        }
        finish.set(
                "from_table",
                trees.parse(Sql.of("FROM temp.main.?", Sql.name(table.name())))
                        .orElseThrow()
                        .path("from_table"));
        return finish.putNull("where_clause");
    }

    private JsonNode finished(JsonNode node) {
        String kind = SqlTrees.classOf(node);
        Optional<Sql> group = kind.isEmpty() ? Optional.empty() : grouping.columnFor(node);
        if (group.isPresent()) {
            return trees.expression(group.get());
        } else if (functions.isMacro(node)) {
            throw new IndivisibleQuery("the macro %s might hide an aggregate".formatted(FunctionKinds.nameOf(node)));
        } else if (functions.isAggregate(node)) {
            if (QueryPlan.objects(node).anyMatch(SelectSplit::standsForColumns)) {
                throw new IndivisibleQuery("it aggregates COLUMNS");
            }
            return trees.expression(table.finish(node));
        } else if (isOrderByAll(node)) {
            return node;
        } else if (Set.of("LAMBDA", "POSITIONAL_REFERENCE", "STAR").contains(kind)) {
            throw new IndivisibleQuery("it has a lambda, COLUMNS or a column's number outside its aggregates");
        } else if (kind.equals("SUBQUERY")) {
            // One that refers to this SELECT could hold an aggregate of its rows.
            var unused = describe.apply(trees.print(node.path("subquery").path("node"), select.innerWiths()));
        }
        if (node instanceof ArrayNode array) {
            IntStream.range(0, array.size()).forEach(i -> array.set(i, finished(array.get(i))));
        } else if (node instanceof ObjectNode object) {
            object.properties().stream()
                    .filter(member -> !member.getKey().equals("subquery"))
                    .forEach(member -> member.setValue(finished(member.getValue())));
        }
        return node;
    }

    private static boolean isOrderByAll(JsonNode term) {
        JsonNode expression = term.path("expression");
        return term.has("null_order") && SqlTrees.classOf(expression).equals("STAR") && !expression.hasNonNull("expr");
    }

    private static boolean standsForColumns(JsonNode node) {
        return SqlTrees.classOf(node).equals("STAR") && node.path("columns").asBoolean();
    }
}
