package dev.growler.executor.duck;

import dev.growler.planner.filter.Volatility;
import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.ParsedExpression;
import java.util.Optional;

/** A test such as {@code floor(random() * 2) IN (0, 1)}. An optimiser makes a comparison of each item, and each draws anew. */
final class VolatileInList {
    private VolatileInList() {}

    static Optional<String> faultyOptimizer(InspectedPlan plan) {
        boolean mayOccur = plan.isOpaque()
                ? plan.mayDraw()
                        && plan.expansion()
                                .root()
                                .has(
                                        ParsedExpression.class,
                                        test -> test.kind().testsMembership()
                                                && plan.expansion()
                                                        .draws(test.operands().get(0)))
                : plan.has(
                        Volatility.GENERATORS,
                        BoundExpression.class,
                        test -> test.kind().testsMembership() && test.operand(0).calls(Volatility.GENERATORS));
        return mayOccur ? Optional.of("in_clause") : Optional.empty();
    }
}
