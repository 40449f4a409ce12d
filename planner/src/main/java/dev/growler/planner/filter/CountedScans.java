package dev.growler.planner.filter;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Finds in DuckDB's logical plan the stand-ins of which nothing is asked but {@code count(*)}. */
public final class CountedScans {
    private final Set<String> counted = new HashSet<>();
    private final Set<String> read = new HashSet<>();

    private CountedScans() {}

    /** Their markers. */
    public static Set<String> in(JsonNode plan) {
        var scans = new CountedScans();
        scans.visit(plan);
        scans.counted.removeAll(scans.read);
        return scans.counted;
    }

    private void visit(JsonNode node) {
        boolean onlyCounts = is(node, "LOGICAL_AGGREGATE_AND_GROUP_BY")
                && node.path("groups").isEmpty()
                && node.path("expressions").valueStream().allMatch(CountedScans::isBareCount);
        Optional<String> below = onlyCounts ? bareScan(node.path("children").path(0)) : Optional.empty();
        if (below.isPresent()) {
            counted.add(below.get());
        } else {
            if (is(node, "LOGICAL_GET")) {
                read.add(PlanReader.markerOf(node));
            }
            node.forEach(this::visit);
        }
    }

    /** A FILTER or an ORDER BY would be an expression within it. */
    private static boolean isBareCount(JsonNode aggregate) {
        return aggregate.at("/qname/path/2").asText().equals("count_star")
                && aggregate.valueStream().allMatch(part -> part.findValue("expression_class") == null);
    }

    private static Optional<String> bareScan(JsonNode node) {
        if (is(node, "LOGICAL_PROJECTION")
                && node.path("expressions").valueStream().allMatch(column -> is(column, "BOUND_REF"))) {
            return bareScan(node.path("children").path(0));
        }
        return is(node, "LOGICAL_GET") ? Optional.of(PlanReader.markerOf(node)) : Optional.empty();
    }

    private static boolean is(JsonNode node, String type) {
        return node.path("type").asText().equals(type);
    }
}
