package dev.growler.planner.filter;

import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.ExpressionKind;
import java.util.Optional;

/** A call of {@code date_trunc} on an instant outside UTC, in the shapes that the executor's macro gives it. */
record Truncation(String part, BoundExpression instant) {
    static Optional<Truncation> of(BoundExpression call) {
        BoundExpression first = call.operand(0);
        BoundExpression second = call.operand(1);
        return switch (call.function()) {
            case "date_trunc" ->
                first.value()
                        .string()
                        .flatMap(part -> argument("greatest", second).map(instant -> new Truncation(part, instant)));
            case "-" ->
                argument("to_minutes", second)
                        .flatMap(Truncation::minuteOrZero)
                        .filter(instant -> truncatesToMinute(first, instant))
                        .map(instant -> new Truncation("hour", instant));
            default -> Optional.empty();
        };
    }

    /** The x of {@code coalesce(minute(x), 0)}. */
    private static Optional<BoundExpression> minuteOrZero(BoundExpression call) {
        return call.is(ExpressionKind.OPERATOR_COALESCE)
                        && call.operand(1).value().text().equals("0")
                ? argument("minute", call.operand(0))
                : Optional.empty();
    }

    private static boolean truncatesToMinute(BoundExpression call, BoundExpression column) {
        return call.function().equals("date_trunc")
                && call.operand(0).value().string().equals(Optional.of("minute"))
                && call.operand(1).isCopyOf(column);
    }

    private static Optional<BoundExpression> argument(String function, BoundExpression call) {
        return call.function().equals(function) && call.operands().size() == 1
                ? Optional.of(call.operand(0))
                : Optional.empty();
    }
}
