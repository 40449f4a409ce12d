package dev.growler.executor.duck;

import dev.growler.common.RaisedError;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.WrappedStatement.Wrap;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import java.util.List;
import java.util.Set;

/**
 * Casts to PostgreSQL's bare NUMERIC, which keeps a number's digits. No one type does that, so the operand's type decides. A float stays one, as
 * no decimal has its range, until {@code round} or {@code trunc} must go by its decimal digits.
 */
public final class NumericCasts {
    /** The type's name in such a cast. Views store it. */
    public static final String TYPE = "any_numeric";

    /** To multiply by a decimal makes an integer one. As in PostgreSQL, 15 digits of a DOUBLE count. */
    static final Sql MACROS = Sql.of(
            """
            CREATE TEMP MACRO numeric_like(_value) AS (CASE WHEN false THEN _value END)
              .replace_type(NULL, NULL::DECIMAL(1, 0)).replace_type(NULL::FLOAT, NULL::DOUBLE)
              .replace_type(NULL::VARCHAR, NULL::DECIMAL(38, 10)).replace_type(NULL::JSON, NULL::DECIMAL(38, 10)) * 1::DECIMAL(1, 0);
            CREATE TEMP MACRO to_numeric(_value) AS list_transform([_value], lambda _given: CASE
              WHEN typeof(_given) NOT IN ('FLOAT', 'VARCHAR', 'JSON') THEN cast_to_type(_given, numeric_like(_given))
              WHEN CASE WHEN typeof(_given) = 'FLOAT' THEN true
                        WHEN regexp_matches(_given::VARCHAR, '\\.\\d{10,}[1-9]')
                             OR _given::VARCHAR::DECIMAL(38, 10)::VARCHAR::DOUBLE <> _given::VARCHAR::DOUBLE THEN ?
                        ELSE true END
                THEN cast_to_type(_given::VARCHAR, numeric_like(_given)) END)[1];
            CREATE TEMP MACRO decimal_digits(_value) AS list_transform([_value], lambda _given: CASE
              WHEN typeof(_given) = 'DOUBLE'
                THEN cast_to_type(printf('%.15g', _given::DOUBLE), replace_type(_given, NULL::DOUBLE, NULL::DECIMAL(38, 20)))
              ELSE replace_type(_given, NULL::DOUBLE, NULL::DECIMAL(38, 20)) END)[1]
            """,
            RaisedError.failing(
                    SqlState.OUT_OF_RANGE,
                    Sql.of(
                            "printf(?, _given::VARCHAR)",
                            Sql.string(
                                    "A text that is cast to NUMERIC may have 10 decimals, and '%s' has more. Write a type such as NUMERIC(38, 20)"))));

    private static final Set<String> ROUNDINGS = Set.of("round", "trunc");

    private NumericCasts() {}

    /** The statement with a call in the place of each such cast. */
    static Sql replaced(Sql statement, DuckParser parser) {
        if (!statement.text().contains(TYPE)) {
            return statement;
        }
        var wrapped = new WrappedStatement(statement, parser);
        wrapped.tree().all(ParsedExpression.class).forEach(expression -> {
            if (isCast(expression)) {
                wrapped.replaceCast(expression, new Wrap(Sql.of(" to_numeric("), Sql.of(")")));
            } else if (ROUNDINGS.contains(expression.function())
                    && expression.argument(0).has(ParsedExpression.class, NumericCasts::isCast)) {
                wrapped.wrap(expression.argument(0), new Wrap(Sql.of(" decimal_digits("), Sql.of(")")));
            }
        });
        return wrapped.sql();
    }

    private static boolean isCast(ParsedExpression expression) {
        return expression.is(ExpressionKind.OPERATOR_CAST)
                && expression.typesWithin().equals(List.of(TYPE));
    }
}
