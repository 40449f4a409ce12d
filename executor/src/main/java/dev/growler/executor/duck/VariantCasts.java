package dev.growler.executor.duck;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import java.util.Optional;
import java.util.regex.Pattern;

/** Has each cast to VARIANT check its operand's {@link JsonDepth}. */
final class VariantCasts {
    static final CastChecks.Kind KIND = new CastChecks.Kind(Pattern.compile("(?i)variant"), VariantCasts::checkOf);

    private static final WrappedStatement.Wrap CHECK = new WrappedStatement.Wrap(
            Sql.of(" ?(", Sql.name(JsonDepth.CHECK)), Sql.of(", ?)", Sql.number(JsonDepth.LEVELS)));

    private VariantCasts() {}

    private static Optional<CastChecks.Check> checkOf(ParsedExpression cast) {
        return cast.castsTo("variant") && !isHarmless(cast.operand()) ? Optional.of(type -> CHECK) : Optional.empty();
    }

    /** Refuses a cast from JSON that has no check, such as one that DuckDB has added by itself. */
    static void refuseUnchecked(InspectedPlan plan) {
        if (plan.answer()
                .planWithType("VARIANT")
                .filter(root -> root.has(BoundExpression.class, VariantCasts::isUnchecked))
                .isPresent()) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot turn JSON into a VARIANT here, as its depth would go unchecked. Write CAST(… AS VARIANT) in the query that gives the JSON");
        }
    }

    private static boolean isUnchecked(BoundExpression cast) {
        BoundExpression operand = cast.operand(0);
        return cast.is(ExpressionKind.OPERATOR_CAST)
                && cast.type().holds("VARIANT")
                && operand.type().holdsJson()
                && !operand.is(ExpressionKind.VALUE_CONSTANT)
                && !operand.has(
                        BoundExpression.class, part -> part.value().text().contains(JsonDepth.FAILURE));
    }

    /** Whether it is checked already, or a literal that is too short to be deep. */
    private static boolean isHarmless(ParsedExpression operand) {
        ParsedExpression inner = operand.operand();
        return switch (operand.kind()) {
            case OPERATOR_CAST ->
                (inner.is(ExpressionKind.OPERATOR_CAST) || inner.is(ExpressionKind.VALUE_CONSTANT))
                        && isHarmless(inner);
            case VALUE_CONSTANT -> operand.literal().orElse("").length() <= 2 * JsonDepth.LEVELS;
            default -> operand.function().equals(JsonDepth.CHECK);
        };
    }
}
