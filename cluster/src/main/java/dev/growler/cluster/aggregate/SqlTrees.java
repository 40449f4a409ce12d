package dev.growler.cluster.aggregate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.cluster.route.QueryPlan;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.planner.context.DuckParser;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads, compares and builds the parse trees of aggregations. */
final class SqlTrees {
    private static final Set<String> SPELLING = Set.of("query_location", "query_location_length", "alias");

    private final DuckParser parser;

    SqlTrees(Duck duck) {
        this.parser = new DuckParser(duck::value);
    }

    /** Empty for any statement but a query. */
    Optional<ObjectNode> parse(Sql query) {
        return parser.parse(query.text()).at("/statements/0/node") instanceof ObjectNode node
                ? Optional.of(node)
                : Optional.empty();
    }

    Sql print(JsonNode query) {
        return parser.print(query);
    }

    ObjectNode expression(Sql expression) {
        return (ObjectNode) parse(Sql.of("SELECT ?", expression))
                .orElseThrow()
                .path("select_list")
                .path(0);
    }

    /** The name of the column that a select list's item gives. */
    String nameOf(JsonNode item) {
        if (!item.path("alias").asText().isEmpty()) {
            return item.path("alias").asText();
        }
        List<String> column = columnOf(item);
        if (!column.isEmpty()) {
            return column.get(column.size() - 1);
        }
        ObjectNode select = parse(Sql.of("SELECT 1")).orElseThrow();
        select.putArray("select_list").add(item);
        return print(select).text().substring("SELECT ".length());
    }

    /** The query as it stands within some WITH clauses, the innermost first. */
    Sql print(JsonNode query, List<JsonNode> withs) {
        JsonNode inner = query;
        for (JsonNode with : withs) {
            ObjectNode outer = parse(Sql.of("FROM (SELECT 1)")).orElseThrow();
            outer.withObjectProperty("cte_map").set("map", with);
            outer.withObjectProperty("from_table")
                    .withObjectProperty("subquery")
                    .set("node", inner);
            inner = outer;
        }
        return print(inner);
    }

    /** As in FUNCTION, or empty for what is no expression. */
    static String classOf(JsonNode node) {
        return node.path("class").asText();
    }

    /** The parts of a column's name, or none for any other expression. */
    static List<String> columnOf(JsonNode expression) {
        return expression
                .path("column_names")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    /** An expression and all within it, but for its subqueries' own. It does not look into those of which the test holds. */
    static Stream<JsonNode> partsOf(JsonNode node, Predicate<JsonNode> isLeftOut) {
        if (isLeftOut.test(node)) {
            return Stream.empty();
        }
        Stream<JsonNode> members = node.has("subquery") ? Stream.of(node.path("child")) : node.valueStream();
        return Stream.concat(Stream.of(node), members.flatMap(member -> partsOf(member, isLeftOut)));
    }

    static boolean isSame(JsonNode one, JsonNode other) {
        return unspelt(one, name -> name).equals(unspelt(other, name -> name));
    }

    /** Equal for expressions that differ only in how fully they name their columns. */
    static JsonNode unqualified(JsonNode expression) {
        return unspelt(expression, name -> name.subList(name.size() - 1, name.size()));
    }

    private static JsonNode unspelt(JsonNode expression, UnaryOperator<List<String>> naming) {
        JsonNode copy = expression.deepCopy();
        QueryPlan.objects(copy).map(ObjectNode.class::cast).forEach(node -> {
            node.remove(SPELLING);
            List<String> column = Names.fold(columnOf(node));
            if (!column.isEmpty()) {
                naming.apply(column).forEach(node.putArray("column_names")::add);
            }
        });
        return copy;
    }
}
