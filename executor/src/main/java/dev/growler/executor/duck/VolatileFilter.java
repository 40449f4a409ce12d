package dev.growler.executor.duck;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.planner.filter.Volatility;
import java.util.List;
import java.util.stream.Stream;

/**
 * A filter that draws values, and that DuckDB would move or merge. It decides {@code random() < (SELECT 0.5)} once, on the
 * subquery's one row, and takes the calls of {@code random() > 0.2 AND random() < 0.4} for one.
 */
final class VolatileFilter {

    private static final List<String> MOVERS = List.of("filter_pushdown", "join_order");
    private static final List<String> FILTERS = List.of("where_clause", "condition", "having", "qualify");

    private VolatileFilter() {}

    static List<String> faultyOptimizers(InspectedPlan plan) {
        if (!plan.mayDraw()) {
            return List.of();
        }
        Expansion tree = plan.expansion();
        List<JsonNode> tests = Expansion.nodes(tree.root())
                .flatMap(node -> FILTERS.stream().map(node::path))
                .flatMap(VolatileFilter::conjuncts)
                .filter(tree::draws)
                .toList();
        boolean mayMove = plan.isOpaque()
                ? tests.stream().anyMatch(test -> mayUseOneRow(test, tree))
                : InspectedPlan.any(
                        plan.logicalWith(Volatility.GENERATORS), node -> isDrawingFilter(node) && isOverOneRow(node));
        return mayMove || callsTwice(tests) ? MOVERS : List.of();
    }

    private static boolean isDrawingFilter(JsonNode node) {
        return node.path("type").asText().equals("LOGICAL_FILTER")
                && InspectedPlan.any(
                        node.path("expressions"), part -> Volatility.GENERATORS.contains(InspectedPlan.function(part)));
    }

    /** A scalar subquery is planned as an aggregate without groups, or as a select list alone. */
    private static boolean isOverOneRow(JsonNode filter) {
        return InspectedPlan.any(
                filter.path("children"), node -> switch (node.path("type").asText()) {
                    case "LOGICAL_AGGREGATE_AND_GROUP_BY" -> node.path("groups").isEmpty();
                    case "LOGICAL_DUMMY_SCAN" -> true;
                    default -> false;
                });
    }

    /** Without a plan, any subquery or side of a join may be the one with a single row. */
    private static boolean mayUseOneRow(JsonNode test, Expansion tree) {
        return has(test, "SUBQUERY") || (has(test, "COLUMN_REF") && has(tree.root(), "JOIN"));
    }

    /** The plan no longer shows calls that have been merged. */
    private static boolean callsTwice(List<JsonNode> tests) {
        return tests.stream()
                        .flatMap(Expansion::nodes)
                        .filter(node -> Expansion.function(node).equals("random"))
                        .count()
                > 1;
    }

    private static Stream<JsonNode> conjuncts(JsonNode filter) {
        return filter.path("type").asText().equals("CONJUNCTION_AND")
                ? filter.path("children").valueStream().flatMap(VolatileFilter::conjuncts)
                : Stream.of(filter);
    }

    private static boolean has(JsonNode tree, String type) {
        return Expansion.nodes(tree).anyMatch(node -> node.path("type").asText().equals(type));
    }
}
