package dev.growler.executor.duck;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.tree.ExplainedOperator;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.PlanOperator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A correlated IN, ANY or ALL subquery with a function that DuckDB holds to be volatile, as it does {@code error}. There it
 * lets one row's NULL make the others' false NULL. That does not matter right below a filter that keeps only the rows
 * where the answer is true.
 */
final class MarkJoinNulls {
    /** The column that numbers the outer rows of a volatile subquery. */
    private static final String ROW_NUMBER = "delim_index";

    /** The column that holds a subquery's answer. */
    private static final String MARK = "SUBQUERY";

    /** What matters here of an operator, whether the logical plan or EXPLAIN describes it. */
    private record Operator(boolean keepsMarked, boolean mixesNulls, List<Operator> inputs) {
        /** DuckDB tracks NULLs for each outer row only if the join has a condition for each correlated column, and one more. */
        static Operator ofLogical(PlanOperator node) {
            return new Operator(
                    node.is(PlanOperator.Kind.FILTER)
                            && node.expressions().stream()
                                    .anyMatch(test -> test.is(ExpressionKind.BOUND_REF)
                                            && test.alias().equals(MARK)),
                    node.joinType() == PlanOperator.JoinType.MARK
                            && node.conditions().size() <= node.correlatedColumns()
                            && node.conditions().stream()
                                    .anyMatch(test -> test.comparison() != ExpressionKind.COMPARE_NOT_DISTINCT_FROM),
                    node.inputs().stream().map(Operator::ofLogical).toList());
        }

        static Operator ofExplained(ExplainedOperator node) {
            List<String> conditions = node.joinConditions();
            return new Operator(
                    node.expression().equals(MARK),
                    node.isMarkJoin()
                            && conditions.stream().anyMatch(test -> test.contains(ROW_NUMBER))
                            && conditions.stream().anyMatch(test -> !test.contains("IS NOT DISTINCT FROM")),
                    node.inputs().stream().map(Operator::ofExplained).toList());
        }

        boolean isWrong(boolean isFiltered) {
            return (mixesNulls && !isFiltered) || inputs.stream().anyMatch(input -> input.isWrong(keepsMarked));
        }
    }

    private MarkJoinNulls() {}

    static void refuse(InspectedPlan plan) {
        if (!plan.isOpaque()) {
            plan.answer()
                    .planWith(Set.of(ROW_NUMBER))
                    .filter(logical -> Operator.ofLogical(logical).isWrong(false))
                    .ifPresent(logical -> {
                        throw refusal(name -> logical.calls(Set.of(name)));
                    });
        } else if (plan.mentions(Volatility.FUNCTIONS) && plan.mentions(Set.of("in", "any", "some", "all"))) {
            if (plan.answer().isPivot() && hasQuantifiedSubquery(plan.statement())) {
                throw new GrowlerException(
                        SqlState.NOT_SUPPORTED,
                        "A PIVOT that does not list its values cannot have both a volatile function and an IN, ANY or ALL subquery. List the values, or put its rows in a temporary table first");
            } else if (!plan.answer().isPivot()
                    && Operator.ofExplained(plan.explained()).isWrong(false)) {
                throw refusal(name -> plan.mentions(Set.of(name)));
            }
        }
    }

    private static GrowlerException refusal(Predicate<String> isCalled) {
        String calls = Volatility.FUNCTIONS.stream()
                .filter(isCalled)
                .sorted()
                .map(name -> name + "()")
                .collect(Collectors.joining(" or "));
        return new GrowlerException(
                SqlState.NOT_SUPPORTED,
                "A correlated IN, ANY or ALL subquery cannot call " + (calls.isEmpty() ? "a volatile function" : calls)
                        + " here, as DuckDB would confuse its rows' NULLs. Use EXISTS, or move the call into a MATERIALIZED common table expression");
    }

    private static boolean hasQuantifiedSubquery(Sql statement) {
        var tokens = new Tokens(new Span(statement.text(), 0));
        for (int i = 0; !tokens.endsAt(i); i++) {
            if (Set.of("IN", "ANY", "SOME", "ALL").contains(tokens.keyword(i))
                    && tokens.are(i + 1, "(")
                    && Set.of("SELECT", "FROM", "WITH", "(").contains(tokens.keyword(i + 2))) {
                return true;
            }
        }
        return false;
    }
}
