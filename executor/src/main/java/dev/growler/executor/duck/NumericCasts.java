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
import java.util.stream.Collectors;

/** Casts to PostgreSQL's bare NUMERIC, which keeps a number's digits. No one type does that, so the operand's type decides. */
public final class NumericCasts {
    /** The type's name in such a cast. */
    public static final String TYPE = "any_numeric";

    /** As in PostgreSQL, a DOUBLE has 15 digits and a FLOAT 6. To multiply by a decimal makes an integer one. */
    static final Sql MACROS = Sql.of("""
            CREATE TEMP MACRO decimal_for(_value, _sample) AS replace_type(_value, _sample, NULL::DECIMAL(38, 20));
            CREATE TEMP MACRO numeric_like(_value) AS replace_type(CASE WHEN false THEN _value END, NULL, NULL::DECIMAL(1, 0))
              .decimal_for(NULL::DOUBLE).decimal_for(NULL::FLOAT).decimal_for(NULL::VARCHAR).decimal_for(NULL::JSON) * 1::DECIMAL(1, 0);
            CREATE TEMP MACRO to_numeric(_value, _is_rounded) AS list_transform([_value], lambda _given: CASE
              WHEN typeof(_given) NOT IN ('DOUBLE', 'FLOAT', 'VARCHAR', 'JSON') THEN cast_to_type(_given, numeric_like(_given))
              ELSE cast_to_type(list_filter(
                [CASE typeof(_given)
                   WHEN 'DOUBLE' THEN printf('%.15g', TRY_CAST(_given AS DOUBLE))
                   WHEN 'FLOAT' THEN printf('%.6g', TRY_CAST(_given AS DOUBLE))
                   ELSE _given::VARCHAR END],
                lambda _digits: CASE
                  WHEN _digits IS NULL THEN true
                  WHEN TRY_CAST(_digits AS DECIMAL(38, 20)) IS NULL THEN ?
                  WHEN _is_rounded THEN true
                  WHEN regexp_matches(_digits, '\\.\\d{20,}[1-9]') OR _digits::DECIMAL(38, 20)::VARCHAR::DOUBLE <> _digits::DOUBLE THEN ?
                  ELSE true END)[1], numeric_like(_given)) END)[1]
            """, misfit(), misfit());

    private NumericCasts() {}

    /** The statement with a call in the place of each such cast. Within {@code round}, the last of many decimals do not matter. */
    static Sql replaced(Sql statement, DuckParser parser) {
        if (!statement.text().contains(TYPE)) {
            return statement;
        }
        var wrapped = new WrappedStatement(statement, parser);
        Set<ParsedExpression> rounded = wrapped.tree()
                .all(ParsedExpression.class)
                .filter(call -> call.function().equals("round"))
                .flatMap(call -> call.argument(0).all(ParsedExpression.class))
                .collect(Collectors.toSet());
        wrapped.tree()
                .all(ParsedExpression.class)
                .filter(cast -> cast.is(ExpressionKind.OPERATOR_CAST)
                        && cast.typesWithin().equals(List.of(TYPE)))
                .forEach(cast -> wrapped.replaceCast(
                        cast, new Wrap(Sql.of(" to_numeric("), Sql.of(", ?)", Sql.bool(rounded.contains(cast))))));
        return wrapped.sql();
    }

    private static Sql misfit() {
        return RaisedError.failing(
                SqlState.OUT_OF_RANGE,
                Sql.of(
                        "printf(?, _digits)",
                        Sql.string(
                                "Cannot cast '%s' to NUMERIC, which has 18 digits before the point and 20 after it here. Give others, as in NUMERIC(38, 4)")));
    }
}
