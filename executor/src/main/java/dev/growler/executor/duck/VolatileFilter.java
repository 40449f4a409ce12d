package dev.growler.executor.duck;

import dev.growler.planner.filter.Volatility;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.PlanOperator;
import dev.growler.planner.tree.PlanOperator.Kind;
import dev.growler.planner.tree.TableRef;
import dev.growler.planner.tree.TreeNode;
import java.util.List;
import java.util.stream.Stream;

/**
 * A filter that draws values, and that DuckDB would move or merge. It decides {@code random() < (SELECT 0.5)} once, on the
 * subquery's one row, and takes the calls of {@code random() > 0.2 AND random() < 0.4} for one.
 */
final class VolatileFilter {

    private static final List<String> MOVERS = List.of("filter_pushdown", "join_order");

    private VolatileFilter() {}

    static List<String> faultyOptimizers(InspectedPlan plan) {
        if (!plan.mayDraw()) {
            return List.of();
        }
        Expansion tree = plan.expansion();
        List<ParsedExpression> tests = tree.root()
                .walk()
                .flatMap(node -> node.filters().stream())
                .flatMap(VolatileFilter::conjuncts)
                .filter(tree::draws)
                .toList();
        boolean mayMove = plan.isOpaque()
                ? tests.stream().anyMatch(test -> mayUseOneRow(test, tree))
                : plan.has(
                        Volatility.GENERATORS,
                        PlanOperator.class,
                        operator -> isDrawingFilter(operator)
                                && operator.has(PlanOperator.class, VolatileFilter::givesOneRow));
        return mayMove || callsTwice(tests) ? MOVERS : List.of();
    }

    private static boolean isDrawingFilter(PlanOperator operator) {
        return operator.is(Kind.FILTER)
                && operator.expressions().stream().anyMatch(test -> test.calls(Volatility.GENERATORS));
    }

    /** A scalar subquery is planned as an aggregate without groups, or as a select list alone. */
    private static boolean givesOneRow(PlanOperator operator) {
        return operator.is(Kind.DUMMY_SCAN)
                || (operator.is(Kind.AGGREGATE_AND_GROUP_BY)
                        && operator.groups().isEmpty());
    }

    /** Without a plan, any subquery or side of a join may be the one with a single row. */
    private static boolean mayUseOneRow(ParsedExpression test, Expansion tree) {
        return test.has(ParsedExpression.class, part -> part.is(ExpressionKind.SUBQUERY))
                || (test.has(ParsedExpression.class, part -> part.is(ExpressionKind.COLUMN_REF))
                        && tree.root().has(TableRef.class, table -> table.is(TableRef.Kind.JOIN)));
    }

    /** The plan no longer shows calls that have been merged. */
    private static boolean callsTwice(List<ParsedExpression> tests) {
        return tests.stream()
                        .flatMap(TreeNode::walk)
                        .filter(node -> node.function().equals("random"))
                        .count()
                > 1;
    }

    private static Stream<ParsedExpression> conjuncts(ParsedExpression filter) {
        return filter.is(ExpressionKind.CONJUNCTION_AND)
                ? filter.operands().stream().flatMap(VolatileFilter::conjuncts)
                : Stream.of(filter);
    }
}
