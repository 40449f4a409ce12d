package dev.growler.executor.duck;

import dev.growler.common.ClockWords;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.PlanAnswer;
import dev.growler.planner.tree.PlanOperator;
import java.util.Optional;
import java.util.stream.Stream;

/** A constant with {@link ClockWords} that becomes a time without a written cast, as in a comparison. Only a plan that is not yet folded shows it. */
final class ClockConstants {
    private ClockConstants() {}

    static void refuse(InspectedPlan plan) {
        if (!plan.mayHaveClockWords()) {
            return;
        }
        PlanAnswer bound = plan.unoptimized();
        Stream<String> misread = bound.isOpaque()
                ? castIn(plan.unoptimizedText(), plan.texts())
                : bound.plan().stream().flatMap(ClockConstants::misreadIn);
        misread.findFirst().ifPresent(text -> {
            throw new GrowlerException(
                    SqlState.INVALID_TEXT,
                    ClockWords.shiftHour(text)
                            ? "DuckDB would ignore the AM or PM of '%1$s' here. Write the time with 24 hours, or with a cast, as in '%1$s'::TIMESTAMP"
                                    .formatted(text)
                            : "Cannot tell which time zone '%s' means. Give an offset, or a name such as Europe/London"
                                    .formatted(text));
        });
    }

    private static Stream<String> misreadIn(PlanOperator root) {
        return root.all(BoundExpression.class)
                .filter(cast -> cast.is(ExpressionKind.OPERATOR_CAST))
                .flatMap(cast -> constant(cast)
                        .filter(text -> isMisread(text, cast.type().id()))
                        .stream());
    }

    private static Optional<String> constant(BoundExpression value) {
        return value.is(ExpressionKind.OPERATOR_CAST)
                ? constant(value.operand(0))
                : value.value().string();
    }

    /** A scan of plain files leaves only EXPLAIN's words to go by. */
    private static Stream<String> castIn(String explained, Stream<String> texts) {
        return texts.filter(text -> Stream.of("TIME", "TIMESTAMP WITH TIME ZONE")
                .anyMatch(type -> isMisread(text, type)
                        && explained.contains(
                                "CAST(%s AS %s".formatted(Sql.string(text).text(), type))));
    }

    private static boolean isMisread(String text, String type) {
        boolean isZoned = type.contains("ZONE") || type.contains("TZ");
        return type.startsWith("TIME") && (ClockWords.shiftHour(text) || (isZoned && ClockWords.nameRareZone(text)));
    }
}
