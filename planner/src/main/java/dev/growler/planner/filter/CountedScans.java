package dev.growler.planner.filter;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds in DuckDB's logical plan the stand-ins of which nothing is asked but how many rows they have. */
public final class CountedScans {
    private static final Set<String> WITHOUT_COLUMNS = Set.of("BOUND_AGGREGATE", "BOUND_CONSTANT");

    private CountedScans() {}

    /** Their markers. A scan in any place that is not known to be harmless rules its table out. */
    public static Set<String> in(JsonNode plan) {
        Set<JsonNode> harmless = Collections.newSetFromMap(new IdentityHashMap<>());
        all(plan, "LOGICAL_AGGREGATE_AND_GROUP_BY")
                .filter(CountedScans::usesNoColumn)
                .flatMap(aggregate -> passedOn(aggregate.path("children").path(0)))
                .forEach(harmless::add);
        Set<String> counted =
                harmless.stream().map(PlanReader::markerOf).collect(Collectors.toCollection(HashSet::new));
        all(plan, "LOGICAL_GET")
                .filter(scan -> !harmless.contains(scan))
                .map(PlanReader::markerOf)
                .forEach(counted::remove);
        return counted;
    }

    /** As {@code count(*)} and {@code count(1)} do. */
    private static boolean usesNoColumn(JsonNode aggregate) {
        return aggregate.path("groups").isEmpty()
                && WITHOUT_COLUMNS.containsAll(aggregate.path("expressions").findValuesAsText("expression_class"));
    }

    /** The scans whose rows this node gives, whatever they hold. */
    private static Stream<JsonNode> passedOn(JsonNode node) {
        boolean passes = (is(node, "LOGICAL_UNION") && node.path("setop_all").asBoolean())
                || (is(node, "LOGICAL_PROJECTION")
                        && node.path("expressions").valueStream().allMatch(column -> is(column, "BOUND_REF")));
        return passes
                ? node.path("children").valueStream().flatMap(CountedScans::passedOn)
                : Stream.of(node).filter(scan -> is(scan, "LOGICAL_GET"));
    }

    private static Stream<JsonNode> all(JsonNode plan, String type) {
        var found = new ArrayList<JsonNode>();
        for (var left = new ArrayDeque<>(List.of(plan)); !left.isEmpty(); ) {
            JsonNode node = left.pop();
            if (is(node, type)) {
                found.add(node);
            }
            node.forEach(left::push);
        }
        return found.stream();
    }

    private static boolean is(JsonNode node, String type) {
        return node.path("type").asText().equals(type);
    }
}
