package dev.growler.planner.filter;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    private static final Map<String, Operation> COMPARISONS = Map.of(
            "COMPARE_EQUAL", Operation.EQ,
            "COMPARE_NOTEQUAL", Operation.NOT_EQ,
            "COMPARE_LESSTHAN", Operation.LT,
            "COMPARE_LESSTHANOREQUALTO", Operation.LT_EQ,
            "COMPARE_GREATERTHAN", Operation.GT,
            "COMPARE_GREATERTHANOREQUALTO", Operation.GT_EQ);

    private final List<Optional<Operand>> inputs;
    private final Comparisons comparisons;

    FilterTranslator(List<Optional<Operand>> inputs, ZoneOffsets zone) {
        this.inputs = inputs;
        this.comparisons = new Comparisons(zone);
    }

    Expression translate(JsonNode condition) {
        return translate(condition, false);
    }

    Comparisons comparisons() {
        return comparisons;
    }

    Optional<Operand> operand(JsonNode expression) {
        JsonNode first = expression.path("children").path(0);
        return switch (kind(expression)) {
            case "BOUND_REF" -> {
                int index = expression.path("index").asInt();
                yield index < inputs.size() ? inputs.get(index) : Optional.empty();
            }
            case "OPERATOR_CAST" ->
                isTryCast(expression)
                        ? Optional.empty()
                        : operand(first).flatMap(input -> input.cast(expression.path("return_type")));
            case "struct_extract" ->
                text(expression.path("children").path(1))
                        .flatMap(name -> operand(first).flatMap(input -> input.child(name)));
            case "year" -> operand(first).flatMap(Operand::year);
            default -> Optional.empty();
        };
    }

    private Expression translate(JsonNode condition, boolean negated) {
        JsonNode children = condition.path("children");
        String kind = kind(condition);
        Operation comparison = COMPARISONS.get(kind);
        if (comparison != null) {
            return compare(children.path(0), negated ? comparison.negate() : comparison, children.path(1));
        }
        return switch (kind) {
            case "CONJUNCTION_AND" -> combine(children, negated, !negated);
            case "CONJUNCTION_OR" -> combine(children, negated, negated);
            case "OPERATOR_NOT" -> translate(children.path(0), !negated);
            case "OPERATOR_IS_NULL" -> nullness(children.path(0), !negated);
            case "OPERATOR_IS_NOT_NULL" -> nullness(children.path(0), negated);
            case "COMPARE_NOT_DISTINCT_FROM" ->
                negated ? UNKNOWN : compare(children.path(0), Operation.EQ, children.path(1));
            case "COMPARE_BETWEEN" -> between(condition, negated);
            case "COMPARE_IN" -> in(children, negated);
            case "COMPARE_NOT_IN" -> in(children, !negated);
            case "prefix", "starts_with", "^@" -> negated ? UNKNOWN : startsWith(children);
            default ->
                operand(condition)
                        .filter(flag -> flag.type().typeId() == Type.TypeID.BOOLEAN)
                        .map(flag -> comparisons.compare(flag, Operation.EQ, new Constant.Other(!negated)))
                        .orElse(UNKNOWN);
        };
    }

    private Expression combine(JsonNode conditions, boolean negated, boolean all) {
        var parts = new ArrayList<Expression>();
        conditions.forEach(condition -> parts.add(translate(condition, negated)));
        return all ? Comparisons.all(parts) : Comparisons.any(parts);
    }

    private Expression compare(JsonNode left, Operation operation, JsonNode right) {
        return operand(left)
                .flatMap(operand ->
                        PlanConstants.of(right).map(constant -> comparisons.compare(operand, operation, constant)))
                .or(() -> operand(right)
                        .flatMap(operand -> PlanConstants.of(left)
                                .map(constant -> comparisons.compare(operand, operation.flipLR(), constant))))
                .or(() -> truncated(left, operation, right))
                .or(() -> truncated(right, operation.flipLR(), left))
                .orElse(UNKNOWN);
    }

    private Optional<Expression> truncated(JsonNode call, Operation operation, JsonNode constant) {
        return Truncation.of(call)
                .flatMap(truncation -> operand(truncation.instant())
                        .filter(operand -> operand.isBare() && operand.isInstant())
                        .flatMap(operand -> PlanConstants.of(constant)
                                .map(value ->
                                        comparisons.compareTruncated(operand, truncation.part(), operation, value))));
    }

    private Expression between(JsonNode condition, boolean negated) {
        JsonNode children = condition.path("children");
        JsonNode ends = condition.path("function_data");
        if (!ends.has("lower_inclusive") || !ends.has("upper_inclusive")) {
            return UNKNOWN;
        }
        Operation lower = ends.path("lower_inclusive").asBoolean() ? Operation.GT_EQ : Operation.GT;
        Operation upper = ends.path("upper_inclusive").asBoolean() ? Operation.LT_EQ : Operation.LT;
        Expression low = compare(children.path(0), negated ? lower.negate() : lower, children.path(1));
        Expression high = compare(children.path(0), negated ? upper.negate() : upper, children.path(2));
        return negated ? Expressions.or(low, high) : Expressions.and(low, high);
    }

    private Expression in(JsonNode children, boolean negated) {
        var constants = new ArrayList<Constant>();
        for (int i = 1; i < children.size(); i++) {
            Optional<Constant> constant = PlanConstants.of(children.get(i));
            if (constant.isEmpty() && !PlanConstants.isNull(children.get(i))) {
                return UNKNOWN;
            }
            constant.ifPresent(constants::add);
        }
        return operand(children.path(0))
                .map(operand -> negated
                        ? Comparisons.all(constants.stream()
                                .map(constant -> comparisons.compare(operand, Operation.NOT_EQ, constant))
                                .toList())
                        : comparisons.in(operand, constants))
                .orElse(UNKNOWN);
    }

    /** Writers differ on whether a field under a NULL parent counts among its nulls. */
    private Expression nullness(JsonNode expression, boolean isNull) {
        return operand(expression)
                .filter(operand ->
                        operand.isBare() && operand.type().isPrimitiveType() && (operand.isTopLevel() || !isNull))
                .<Expression>map(
                        operand -> isNull ? Expressions.isNull(operand.name()) : Expressions.notNull(operand.name()))
                .orElse(UNKNOWN);
    }

    /** Iceberg measures a prefix in UTF-16 units when it holds it against a truncation, which counts code points. */
    private Expression startsWith(JsonNode children) {
        return text(children.path(1))
                .filter(prefix -> prefix.chars().noneMatch(c -> Character.isSurrogate((char) c)))
                .flatMap(prefix -> operand(children.path(0))
                        .filter(operand -> operand.type().typeId() == Type.TypeID.STRING)
                        .<Expression>map(operand -> Expressions.startsWith(operand.name(), prefix)))
                .orElse(UNKNOWN);
    }

    static Optional<String> text(JsonNode expression) {
        return PlanConstants.of(expression)
                .map(constant ->
                        constant instanceof Constant.Other other && other.value() instanceof String text ? text : null);
    }

    private static boolean isTryCast(JsonNode cast) {
        return cast.path("function_data").path("try_cast").asBoolean();
    }

    /** The type of an operator, or the name of a function. */
    static String kind(JsonNode expression) {
        JsonNode name = expression.path("qname").path("path");
        String type = expression.path("type").asText();
        return type.equals("BOUND_FUNCTION") ? name.path(name.size() - 1).asText() : type;
    }
}
