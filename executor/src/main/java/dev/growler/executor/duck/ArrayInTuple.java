package dev.growler.executor.duck;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.planner.tree.BoundType;
import dev.growler.planner.tree.PlanOperator;
import dev.growler.planner.tree.PlanOperator.Kind;
import java.util.Set;

/**
 * An array of fixed size inside a struct without field names. DuckDB turns arrays into lists when an operator stores rows, as
 * a join, a sort or a grouping does. It overlooks these, and ends the process when it reads them back.
 */
final class ArrayInTuple {
    private static final Set<Kind> STORING = Set.of(
            Kind.AGGREGATE_AND_GROUP_BY,
            Kind.ANY_JOIN,
            Kind.ASOF_JOIN,
            Kind.COMPARISON_JOIN,
            Kind.DELIM_JOIN,
            Kind.DISTINCT,
            Kind.EXCEPT,
            Kind.INTERSECT,
            Kind.ORDER_BY,
            Kind.RECURSIVE_CTE,
            Kind.WINDOW);

    private ArrayInTuple() {}

    static void refuse(InspectedPlan plan) {
        if (plan.answer()
                .planWithType("ARRAY")
                .filter(root -> root.has(PlanOperator.class, ArrayInTuple::isFaulty))
                .isPresent()) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "DuckDB cannot join, group or sort rows that have an array of fixed size inside a struct without field names. Name the fields, as in {a: 1, b: x}, or cast the array to a list, as in x::INTEGER[]");
        }
    }

    private static boolean isFaulty(PlanOperator operator) {
        // DuckDB may yet move a cross product below a join.
        boolean storesRows = STORING.contains(operator.kind())
                || (operator.is(Kind.CROSS_PRODUCT)
                        && operator.has(PlanOperator.class, input -> STORING.contains(input.kind())));
        return storesRows && operator.has(BoundType.class, type -> type.is("TUPLE") && type.holds("ARRAY"));
    }
}
