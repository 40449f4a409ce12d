package dev.growler.executor.duck;

import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps a statement clear of DuckDB's faults. Each fault has a class that knows its shape in a plan. A {@code ShortQuery} has no
 * plan, so the words that it may have must be unable to make any of these shapes.
 */
final class PlanFaults {
    private PlanFaults() {}

    /** Refuses the statement if it would give wrong rows or end the process, and otherwise names the optimisers that it must run without. */
    static List<String> check(InspectedPlan plan) {
        MarkJoinNulls.refuse(plan);
        RepeatedCalls.refuse(plan);
        ArrayInTuple.refuse(plan);
        VariantCasts.refuseUnchecked(plan);
        ClockConstants.refuse(plan);
        UnwrittenClockCasts.refuse(plan);
        return Stream.of(
                        FieldNullFilter.faultyOptimizer(plan).stream(),
                        VolatileInList.faultyOptimizer(plan).stream(),
                        VolatileFilter.faultyOptimizers(plan).stream())
                .flatMap(names -> names)
                .toList();
    }
}
