package dev.growler.executor.duck;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.planner.filter.Volatility;
import java.util.Optional;
import java.util.Set;

/** A test such as {@code floor(random() * 2) IN (0, 1)}. An optimiser makes a comparison of each item, and each draws anew. */
final class VolatileInList {
    private static final Set<String> TESTS = Set.of("COMPARE_IN", "COMPARE_NOT_IN");

    private VolatileInList() {}

    static Optional<String> faultyOptimizer(InspectedPlan plan) {
        boolean mayOccur = plan.isOpaque()
                ? plan.mayDraw()
                        && Expansion.nodes(plan.expansion().root())
                                .anyMatch(
                                        test -> TESTS.contains(test.path("type").asText())
                                                && plan.expansion().draws(test.at("/children/0")))
                : InspectedPlan.any(plan.logicalWith(Volatility.GENERATORS), VolatileInList::testsGeneratedValue);
        return mayOccur ? Optional.of("in_clause") : Optional.empty();
    }

    private static boolean testsGeneratedValue(JsonNode test) {
        return TESTS.contains(test.path("type").asText())
                && InspectedPlan.any(
                        test.path("children").path(0),
                        node -> Volatility.GENERATORS.contains(InspectedPlan.function(node)));
    }
}
