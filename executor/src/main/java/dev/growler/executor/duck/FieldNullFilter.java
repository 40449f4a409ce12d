package dev.growler.executor.duck;

import dev.growler.planner.tree.BoundExpression;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A scan of Parquet that compares a struct's field with a constant NULL, which ends the database if the struct also holds a
 * list. Without the expression rewriter, NULL stays a cast.
 */
final class FieldNullFilter {
    private static final String FIELD = "struct_extract";
    private static final Pattern EXPLAINED = Pattern.compile("( IN \\(.*|DISTINCT FROM )NULL::");

    private FieldNullFilter() {}

    static Optional<String> faultyOptimizer(InspectedPlan plan) {
        return mayOccur(plan) ? Optional.of("expression_rewriter") : Optional.empty();
    }

    private static boolean mayOccur(InspectedPlan plan) {
        if (!plan.isOpaque()) {
            return plan.has(Set.of(FIELD), BoundExpression.class, FieldNullFilter::testsFieldForNull);
        }
        return plan.mentions(Set.of("null"))
                && plan.mentions(Set.of("in", "distinct"))
                && (plan.answer().isPivot()
                        || plan.explained().scanFilters().stream().anyMatch(EXPLAINED.asPredicate()));
    }

    private static boolean testsFieldForNull(BoundExpression test) {
        return (test.kind().testsMembership() || test.kind().testsDistinctness())
                && test.operands().stream().anyMatch(operand -> operand.value().isNull())
                && test.calls(Set.of(FIELD));
    }
}
