package dev.growler.executor.duck;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.Set;

/**
 * An array of fixed size inside a struct without field names. DuckDB turns arrays into lists when an operator stores rows, as
 * a join, a sort or a grouping does. It overlooks these, and ends the process when it reads them back.
 */
final class ArrayInTuple {
    private static final Set<String> STORING = Set.of(
            "LOGICAL_AGGREGATE_AND_GROUP_BY",
            "LOGICAL_ANY_JOIN",
            "LOGICAL_ASOF_JOIN",
            "LOGICAL_COMPARISON_JOIN",
            "LOGICAL_DELIM_JOIN",
            "LOGICAL_DISTINCT",
            "LOGICAL_EXCEPT",
            "LOGICAL_INTERSECT",
            "LOGICAL_ORDER_BY",
            "LOGICAL_RECURSIVE_CTE",
            "LOGICAL_WINDOW");

    private ArrayInTuple() {}

    static void refuse(InspectedPlan plan) {
        if (InspectedPlan.any(
                plan.logicalWith(Set.of("ARRAY_TYPE_INFO")),
                operator -> storesRows(operator) && InspectedPlan.any(operator, ArrayInTuple::isFaultyType))) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "DuckDB cannot join, group or sort rows that have an array of fixed size inside a struct without field names. Name the fields, as in {a: 1, b: x}, or cast the array to a list, as in x::INTEGER[]");
        }
    }

    private static boolean storesRows(JsonNode operator) {
        String type = operator.path("type").asText();
        // DuckDB may yet move a cross product below a join.
        return STORING.contains(type)
                || (type.equals("LOGICAL_CROSS_PRODUCT")
                        && InspectedPlan.any(
                                operator,
                                input -> STORING.contains(input.path("type").asText())));
    }

    private static boolean isFaultyType(JsonNode type) {
        return type.path("id").asText().equals("TUPLE")
                && InspectedPlan.any(type, part -> part.path("id").asText().equals("ARRAY"));
    }
}
