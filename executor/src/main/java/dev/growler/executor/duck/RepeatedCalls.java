package dev.growler.executor.duck;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.planner.filter.Volatility;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * A call such as {@code random()} that is written once and would run twice for a row. DuckDB copies the operand of
 * {@code CASE x WHEN}, the arguments of macros such as {@code nullif}, and a struct that is unnested.
 */
final class RepeatedCalls {
    private static final Set<String> NULL_TESTS = Set.of("OPERATOR_IS_NULL", "OPERATOR_IS_NOT_NULL");

    /** Functions that give a list whatever their arguments are. */
    private static final Set<String> LISTS =
            Set.of("list_value", "list_transform", "list_filter", "range", "generate_series", "string_split");

    private final Expansion tree;
    private final Duck duck;
    private final IdentityHashMap<JsonNode, Set<JsonNode>> known = new IdentityHashMap<>();

    private RepeatedCalls(Expansion tree, Duck duck) {
        this.tree = tree;
        this.duck = duck;
    }

    static void refuse(InspectedPlan plan) {
        if (plan.mayDraw()) {
            new RepeatedCalls(plan.expansion(), plan.duck())
                    .calls(plan.expansion().root());
            refuseUnnestedStructs(plan);
        }
    }

    /** Each field is computed from a copy of the struct. Without a plan to tell its type, only an evident list passes. */
    private static void refuseUnnestedStructs(InspectedPlan plan) {
        Expansion tree = plan.expansion();
        boolean isSuspect = Expansion.nodes(tree.root(), tree::draws)
                .filter(node -> Set.of("unnest", "unlist").contains(Expansion.function(node)))
                .anyMatch(node -> !LISTS.contains(Expansion.function(node.at("/arguments/0/expression"))));
        if (isSuspect
                && (plan.isOpaque()
                        || InspectedPlan.any(
                                plan.logicalWith(Set.of("struct_extract")), RepeatedCalls::isDrawnField))) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot unnest a value that calls a function such as random(): for a struct, DuckDB would call it again for each field. Compute the value first, in a subquery");
        }
    }

    private static boolean isDrawnField(JsonNode bound) {
        return InspectedPlan.function(bound).startsWith("struct_extract")
                && InspectedPlan.any(
                        bound.at("/children/0"), node -> Volatility.GENERATORS.contains(InspectedPlan.function(node)));
    }

    /** The calls that a part of the tree may make for one row. */
    private Set<JsonNode> calls(JsonNode node) {
        if (!tree.draws(node)
                || isSettledNullTest(node)
                || Expansion.function(node).equals("typeof")) {
            return Set.of();
        }
        Set<JsonNode> calls = known.get(node);
        if (calls == null) {
            calls = find(node);
            known.put(node, calls);
        }
        return calls;
    }

    private Set<JsonNode> find(JsonNode node) {
        Set<JsonNode> calls = Expansion.identitySet();
        if (node.has(Expansion.BODIES)) {
            node.path(Expansion.BODIES).forEach(body -> calls.addAll(calls(body)));
            if (node.path("type").asText().equals("BASE_TABLE") && !calls.isEmpty()) {
                // A view's body is shared by its uses, each of which rightly has calls of its own.
                calls.clear();
                calls.add(node);
            }
        } else if (node.has("case_checks")) {
            // Only one of the results is computed, so they may share a call.
            Set<JsonNode> results = Expansion.identitySet();
            for (JsonNode check : node.path("case_checks")) {
                addNew(calls, calls(check.path("when_expr")));
                results.addAll(calls(check.path("then_expr")));
            }
            results.addAll(calls(node.path("else_expr")));
            addNew(calls, results);
        } else {
            if (Volatility.GENERATORS.contains(Expansion.function(node))) {
                calls.add(node);
            }
            node.forEach(member -> addNew(calls, calls(member)));
            DateTrunc.repeatedArguments(node, duck).forEach(argument -> addNew(calls, calls(argument)));
        }
        return calls;
    }

    /** Whether it asks if a random value is NULL, as {@code split_part} does. Every draw gives the same answer. */
    private static boolean isSettledNullTest(JsonNode node) {
        if (!NULL_TESTS.contains(node.path("type").asText())) {
            return false;
        }
        JsonNode operand = node.path("children").path(0);
        while (operand.path("class").asText().equals("CAST")
                && !operand.path("try_cast").asBoolean()) {
            operand = operand.path("child");
        }
        return Volatility.GENERATORS.contains(Expansion.function(operand))
                && operand.path("arguments").isEmpty();
    }

    private static void addNew(Set<JsonNode> calls, Set<JsonNode> more) {
        for (JsonNode call : more) {
            if (!calls.add(call)) {
                String function = Expansion.nodes(call)
                        .map(Expansion::function)
                        .filter(Volatility.GENERATORS::contains)
                        .findFirst()
                        .orElseThrow();
                throw new GrowlerException(
                        SqlState.NOT_SUPPORTED,
                        "Cannot use " + function
                                + "() as the operand of CASE, or as an argument of a macro such as nullif: DuckDB would call it more than once for a row. Compute it first, in a subquery or in add_columns");
            }
        }
    }
}
