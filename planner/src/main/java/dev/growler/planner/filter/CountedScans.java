package dev.growler.planner.filter;

import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.PlanOperator;
import dev.growler.planner.tree.PlanOperator.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds in DuckDB's logical plan the stand-ins of which nothing is asked but how many rows they have. */
public final class CountedScans {
    private CountedScans() {}

    /** Their markers. A scan in any place that is not known to be harmless rules its table out. */
    public static Set<String> in(PlanOperator plan) {
        List<PlanOperator> operators = plan.all(PlanOperator.class).toList();
        Set<PlanOperator> harmless = operators.stream()
                .filter(CountedScans::onlyCounts)
                .flatMap(aggregate -> passedOn(aggregate.input(0)))
                .collect(Collectors.toSet());
        Set<String> counted =
                harmless.stream().map(PlanOperator::marker).collect(Collectors.toCollection(HashSet::new));
        operators.stream()
                .filter(scan -> scan.is(Kind.GET) && !harmless.contains(scan))
                .map(PlanOperator::marker)
                .forEach(counted::remove);
        return counted;
    }

    /** Whether it is an aggregate that uses no column, as {@code count(*)} and {@code count(1)} are. */
    private static boolean onlyCounts(PlanOperator operator) {
        return operator.is(Kind.AGGREGATE_AND_GROUP_BY)
                && operator.groups().isEmpty()
                && operator.expressions().stream()
                        .flatMap(call -> call.all(BoundExpression.class))
                        .allMatch(part ->
                                part.is(ExpressionKind.BOUND_AGGREGATE) || part.is(ExpressionKind.VALUE_CONSTANT));
    }

    /** The scans whose rows this operator gives, whatever they hold. */
    private static Stream<PlanOperator> passedOn(PlanOperator operator) {
        boolean passes = operator.isUnionAll()
                || (operator.is(Kind.PROJECTION)
                        && operator.expressions().stream().allMatch(column -> column.is(ExpressionKind.BOUND_REF)));
        return passes
                ? operator.inputs().stream().flatMap(CountedScans::passedOn)
                : Stream.of(operator).filter(scan -> scan.is(Kind.GET));
    }
}
