package dev.growler.executor.duck;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.TableRef;
import dev.growler.planner.tree.TreeNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * A call such as {@code random()} that is written once and would run twice for a row. DuckDB copies the operand of
 * {@code CASE x WHEN}, the arguments of macros such as {@code nullif}, and a struct that is unnested.
 */
final class RepeatedCalls {
    private static final Set<ExpressionKind> NULL_TESTS =
            Set.of(ExpressionKind.OPERATOR_IS_NULL, ExpressionKind.OPERATOR_IS_NOT_NULL);

    /** Functions that give a list whatever their arguments are. */
    private static final Set<String> LISTS =
            Set.of("list_value", "list_transform", "list_filter", "range", "generate_series", "string_split");

    private final Expansion tree;
    private final Duck duck;
    private final Map<TreeNode, Set<TreeNode>> known = new HashMap<>();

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
        boolean isSuspect = tree.root()
                .walk(tree::draws)
                .anyMatch(node -> node instanceof ParsedExpression call
                        && Set.of("unnest", "unlist").contains(call.function())
                        && !LISTS.contains(call.argument(0).function()));
        if (isSuspect
                && (plan.isOpaque()
                        || plan.has(Set.of("struct_extract"), BoundExpression.class, RepeatedCalls::isDrawnField))) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot unnest a value that calls a function such as random(): for a struct, DuckDB would call it again for each field. Compute the value first, in a subquery");
        }
    }

    private static boolean isDrawnField(BoundExpression call) {
        return call.function().startsWith("struct_extract") && call.operand(0).calls(Volatility.GENERATORS);
    }

    /** The calls that a part of the tree may make for one row. */
    private Set<TreeNode> calls(TreeNode node) {
        if (!tree.draws(node) || isSettledNullTest(node) || node.function().equals("typeof")) {
            return Set.of();
        }
        Set<TreeNode> calls = known.get(node);
        if (calls == null) {
            calls = find(node);
            known.put(node, calls);
        }
        return calls;
    }

    private Set<TreeNode> find(TreeNode node) {
        Set<TreeNode> calls = new HashSet<>();
        if (!node.bodies().isEmpty()) {
            node.bodies().forEach(body -> calls.addAll(calls(body)));
            if (node instanceof TableRef table && table.is(TableRef.Kind.BASE_TABLE) && !calls.isEmpty()) {
                // A view's body is shared by its uses, each of which rightly has calls of its own.
                calls.clear();
                calls.add(node);
            }
        } else if (node instanceof ParsedExpression choice && choice.is(ExpressionKind.CASE_EXPR)) {
            // Only one of the results is computed, so they may share a call.
            Set<TreeNode> results = new HashSet<>();
            for (ParsedExpression.Branch branch : choice.branches()) {
                addNew(calls, calls(branch.condition()));
                results.addAll(calls(branch.result()));
            }
            results.addAll(calls(choice.otherwise()));
            addNew(calls, results);
        } else {
            if (Volatility.GENERATORS.contains(node.function())) {
                calls.add(node);
            }
            node.members().forEach(member -> addNew(calls, calls(member)));
            if (node instanceof ParsedExpression call) {
                DateTrunc.repeatedArguments(call, duck).forEach(argument -> addNew(calls, calls(argument)));
            }
        }
        return calls;
    }

    /** Whether it asks if a random value is NULL, as {@code split_part} does. Every draw gives the same answer. */
    private static boolean isSettledNullTest(TreeNode node) {
        if (!(node instanceof ParsedExpression test && NULL_TESTS.contains(test.kind()))) {
            return false;
        }
        ParsedExpression operand = test.operands().get(0);
        while (operand.is(ExpressionKind.OPERATOR_CAST) && !operand.isTryCast()) {
            operand = operand.operand();
        }
        return Volatility.GENERATORS.contains(operand.function())
                && operand.arguments().isEmpty();
    }

    private static void addNew(Set<TreeNode> calls, Set<TreeNode> more) {
        for (TreeNode call : more) {
            if (!calls.add(call)) {
                String function = call.walk()
                        .map(TreeNode::function)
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
