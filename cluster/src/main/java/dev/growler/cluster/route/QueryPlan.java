package dev.growler.cluster.route;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.common.Sql;
import dev.growler.executor.duck.DuckState;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.read.PlanAnswer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** DuckDB's logical plan of a query over stand-ins. */
public record QueryPlan(JsonNode root) {
    private static final Sql WITH_PRUNED_COLUMNS = Sql.of("?, 'unused_columns'", DuckState.FILTER_OPTIMIZERS);

    /** The members that say only how the query was spelt. */
    private static final Set<String> SPELLING = Set.of("query_location", "query_location_length", "alias");

    /** Empty if the query is wrong, or beyond the serialiser. That cannot prune the columns of a correlated subquery. */
    public static Optional<QueryPlan> of(Sql query, DuckState state) {
        return PlanAnswer.parse(state.plan(query, WITH_PRUNED_COLUMNS))
                .plan()
                .or(() -> PlanAnswer.parse(state.plan(query, DuckState.FILTER_OPTIMIZERS))
                        .plan())
                .map(QueryPlan::new);
    }

    /** The markers of the stand-ins and the names of the temporary tables that it reads, in order. */
    public List<String> markers() {
        return objects(root)
                .filter(node -> kind(node).equals("GET"))
                .flatMap(scan -> markerOf(scan).stream())
                .distinct()
                .toList();
    }

    public boolean aggregates() {
        return objects(root).anyMatch(node -> kind(node).equals("AGGREGATE_AND_GROUP_BY"));
    }

    /** Whether it lists tables or the like, and so would see those that we make for it. */
    public boolean inspectsCatalog() {
        return objects(root)
                .anyMatch(node -> kind(node).equals("GET") && functionOf(node).matches("(duckdb|pragma)_.*"));
    }

    /** Whether it draws random values once, in a WITH, for all that read that. */
    public boolean sharesRandomValues() {
        return objects(root)
                .anyMatch(node -> kind(node).equals("MATERIALIZED_CTE")
                        && calls(node.path("children").path(0), RowwiseProof.RANDOM::contains));
    }

    public boolean isSameAs(QueryPlan other) {
        return unspelt().equals(other.unspelt());
    }

    /** Whether it calls a function of which the test holds. */
    boolean calls(Predicate<String> function) {
        return calls(root, function);
    }

    static boolean calls(JsonNode tree, Predicate<String> function) {
        return objects(tree)
                .anyMatch(node -> node.has("expression_class") && node.has("qname") && function.test(functionOf(node)));
    }

    /** As in FILTER. */
    static String kind(JsonNode operator) {
        return operator.path("type").asText().replaceFirst("^LOGICAL_", "");
    }

    /** Of a scan or a call. */
    static String functionOf(JsonNode node) {
        JsonNode path = node.path("qname").path("path");
        return path.path(path.size() - 1).asText();
    }

    static Optional<String> markerOf(JsonNode scan) {
        JsonNode table = scan.path("function_data");
        JsonNode parameters = scan.path("parameters");
        return switch (functionOf(scan)) {
            case "seq_scan" ->
                Optional.of(table.path("table").asText())
                        .filter(name -> table.path("catalog").asText().equals("temp"));
            case "repeat_row" ->
                Optional.of(parameters.path(parameters.size() - 1).path("value").asText())
                        .filter(name -> name.startsWith(RowAddress.HIDDEN));
            default -> Optional.empty();
        };
    }

    /** The node and all the objects below it, in order. */
    public static Stream<JsonNode> objects(JsonNode tree) {
        Stream.Builder<JsonNode> found = Stream.builder();
        collect(tree, found);
        return found.build();
    }

    private static void collect(JsonNode node, Consumer<JsonNode> found) {
        if (node.isObject()) {
            found.accept(node);
        }
        node.forEach(member -> collect(member, found));
    }

    private JsonNode unspelt() {
        JsonNode copy = root.deepCopy();
        objects(copy).forEach(node -> ((ObjectNode) node).remove(SPELLING));
        return copy;
    }
}
