package dev.growler.executor.duck;

import dev.growler.common.Sql;
import dev.growler.executor.duck.WrappedStatement.Wrap;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Puts calls around the operands of casts that DuckDB cannot be trusted with, since no macro can hide a cast. */
final class CastChecks {
    /** Makes the call for a cast to this type. */
    interface Check extends Function<Sql, Wrap> {}

    /**
     * A kind of cast.
     *
     * @param mention found in any statement that has such a cast
     */
    record Kind(Pattern mention, Function<ParsedExpression, Optional<Check>> checkOf) {}

    private CastChecks() {}

    /** The statement with its checks. One that has them already stays as it is. */
    static Sql checked(Sql statement, List<Kind> kinds, DuckParser parser) {
        if (kinds.stream()
                .noneMatch(kind -> kind.mention().matcher(statement.text()).find())) {
            return statement;
        }
        var wrapped = new WrappedStatement(statement, parser);
        wrapped.tree()
                .all(ParsedExpression.class)
                .filter(cast -> cast.is(ExpressionKind.OPERATOR_CAST))
                .forEach(cast -> kinds.stream()
                        .flatMap(kind -> kind.checkOf().apply(cast).stream())
                        .findFirst()
                        .ifPresent(check -> wrapped.wrapOperand(cast, check)));
        return wrapped.sql();
    }
}
