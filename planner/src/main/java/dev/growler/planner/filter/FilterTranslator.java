package dev.growler.planner.filter;

import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.Constant;
import dev.growler.planner.tree.ExpressionKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;

/**
 * Translates one of DuckDB's conditions into an expression that holds for every row where the condition is true.
 * Negation is pushed to the leaves, because Iceberg's NOT is two-valued, and the NOT of a widened filter is too narrow.
 */
final class FilterTranslator {
    private static final Expression UNKNOWN = Expressions.alwaysTrue();
    private static final Set<String> PREFIX_TESTS = Set.of("prefix", "starts_with", "^@");
    private static final Map<ExpressionKind, Operation> COMPARISONS = Map.of(
            ExpressionKind.COMPARE_EQUAL, Operation.EQ,
            ExpressionKind.COMPARE_NOTEQUAL, Operation.NOT_EQ,
            ExpressionKind.COMPARE_LESSTHAN, Operation.LT,
            ExpressionKind.COMPARE_LESSTHANOREQUALTO, Operation.LT_EQ,
            ExpressionKind.COMPARE_GREATERTHAN, Operation.GT,
            ExpressionKind.COMPARE_GREATERTHANOREQUALTO, Operation.GT_EQ);

    private final List<Optional<Operand>> inputs;
    private final Comparisons comparisons;

    FilterTranslator(List<Optional<Operand>> inputs, ZoneOffsets zone) {
        this.inputs = inputs;
        this.comparisons = new Comparisons(zone);
    }

    Expression translate(BoundExpression condition) {
        return translate(condition, false);
    }

    Comparisons comparisons() {
        return comparisons;
    }

    Optional<Operand> operand(BoundExpression expression) {
        BoundExpression first = expression.operand(0);
        if (expression.is(ExpressionKind.BOUND_REF)) {
            return expression.column() < inputs.size() ? inputs.get(expression.column()) : Optional.empty();
        } else if (expression.is(ExpressionKind.OPERATOR_CAST)) {
            return expression.isTryCast()
                    ? Optional.empty()
                    : operand(first).flatMap(input -> input.cast(expression.type()));
        }
        return switch (expression.function()) {
            case "struct_extract" ->
                expression
                        .operand(1)
                        .value()
                        .string()
                        .flatMap(name -> operand(first).flatMap(input -> input.child(name)));
            case "year" -> operand(first).flatMap(Operand::year);
            default -> Optional.empty();
        };
    }

    private Expression translate(BoundExpression condition, boolean negated) {
        BoundExpression first = condition.operand(0);
        Operation comparison = COMPARISONS.get(condition.kind());
        if (comparison != null) {
            return compare(first, negated ? comparison.negate() : comparison, condition.operand(1));
        } else if (PREFIX_TESTS.contains(condition.function())) {
            return negated ? UNKNOWN : startsWith(condition);
        }
        return switch (condition.kind()) {
            case CONJUNCTION_AND -> combine(condition.operands(), negated, !negated);
            case CONJUNCTION_OR -> combine(condition.operands(), negated, negated);
            case OPERATOR_NOT -> translate(first, !negated);
            case OPERATOR_IS_NULL -> nullness(first, !negated);
            case OPERATOR_IS_NOT_NULL -> nullness(first, negated);
            case COMPARE_NOT_DISTINCT_FROM -> negated ? UNKNOWN : compare(first, Operation.EQ, condition.operand(1));
            case COMPARE_BETWEEN ->
                condition.ends().map(ends -> between(condition, ends, negated)).orElse(UNKNOWN);
            case COMPARE_IN -> in(condition.operands(), negated);
            case COMPARE_NOT_IN -> in(condition.operands(), !negated);
            default ->
                operand(condition)
                        .filter(flag -> flag.type().typeId() == Type.TypeID.BOOLEAN)
                        .map(flag -> comparisons.compare(flag, Operation.EQ, new Constant.Other(!negated)))
                        .orElse(UNKNOWN);
        };
    }

    private Expression combine(List<BoundExpression> conditions, boolean negated, boolean all) {
        var parts = new ArrayList<Expression>();
        conditions.forEach(condition -> parts.add(translate(condition, negated)));
        return all ? Comparisons.all(parts) : Comparisons.any(parts);
    }

    private Expression compare(BoundExpression left, Operation operation, BoundExpression right) {
        return operand(left)
                .flatMap(operand ->
                        right.value().constant().map(constant -> comparisons.compare(operand, operation, constant)))
                .or(() -> operand(right)
                        .flatMap(operand -> left.value()
                                .constant()
                                .map(constant -> comparisons.compare(operand, operation.flipLR(), constant))))
                .or(() -> truncated(left, operation, right))
                .or(() -> truncated(right, operation.flipLR(), left))
                .orElse(UNKNOWN);
    }

    private Optional<Expression> truncated(BoundExpression call, Operation operation, BoundExpression constant) {
        return Truncation.of(call)
                .flatMap(truncation -> operand(truncation.instant())
                        .filter(operand -> operand.isBare() && operand.isInstant())
                        .flatMap(operand -> constant.value()
                                .constant()
                                .map(value ->
                                        comparisons.compareTruncated(operand, truncation.part(), operation, value))));
    }

    private Expression between(BoundExpression test, BoundExpression.Ends ends, boolean negated) {
        Operation lower = ends.includesLower() ? Operation.GT_EQ : Operation.GT;
        Operation upper = ends.includesUpper() ? Operation.LT_EQ : Operation.LT;
        Expression low = compare(test.operand(0), negated ? lower.negate() : lower, test.operand(1));
        Expression high = compare(test.operand(0), negated ? upper.negate() : upper, test.operand(2));
        return negated ? Expressions.or(low, high) : Expressions.and(low, high);
    }

    private Expression in(List<BoundExpression> operands, boolean negated) {
        var constants = new ArrayList<Constant>();
        for (BoundExpression item : operands.subList(1, operands.size())) {
            Optional<Constant> constant = item.value().constant();
            if (constant.isEmpty() && !item.value().isNull()) {
                return UNKNOWN;
            }
            constant.ifPresent(constants::add);
        }
        return operand(operands.get(0))
                .map(operand -> negated
                        ? Comparisons.all(constants.stream()
                                .map(constant -> comparisons.compare(operand, Operation.NOT_EQ, constant))
                                .toList())
                        : comparisons.in(operand, constants))
                .orElse(UNKNOWN);
    }

    /** Writers differ on whether a field under a NULL parent counts among its nulls. */
    private Expression nullness(BoundExpression expression, boolean isNull) {
        return operand(expression)
                .filter(operand ->
                        operand.isBare() && operand.type().isPrimitiveType() && (operand.isTopLevel() || !isNull))
                .<Expression>map(
                        operand -> isNull ? Expressions.isNull(operand.name()) : Expressions.notNull(operand.name()))
                .orElse(UNKNOWN);
    }

    /** Iceberg measures a prefix in UTF-16 units when it holds it against a truncation, which counts code points. */
    private Expression startsWith(BoundExpression call) {
        return call.operand(1)
                .value()
                .string()
                .filter(prefix -> prefix.chars().noneMatch(c -> Character.isSurrogate((char) c)))
                .flatMap(prefix -> operand(call.operand(0))
                        .filter(operand -> operand.type().typeId() == Type.TypeID.STRING)
                        .<Expression>map(operand -> Expressions.startsWith(operand.name(), prefix)))
                .orElse(UNKNOWN);
    }
}
