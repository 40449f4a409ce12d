package dev.growler.executor.duck;

import dev.growler.common.ClockWords;
import dev.growler.common.Sql;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Has each written cast of a text to a time read its {@link ClockWords} rightly, or fail. {@link ClockConstants} sees to those that are not written. */
public final class ClockCasts {
    /** It names its argument many times, and leaves nothing in a plan unless that is a text. So it suits a column, which may prune files. */
    private static final String OF_COLUMN = "read_clock_words";

    /** It computes its argument once. */
    private static final String OF_ANY = "read_clock_words_once";

    /** The tests for single letters spare most texts the patterns. A rare zone gets a name that DuckDB does not know. */
    private static final Sql MACROS = Sql.of(
            """
            CREATE TEMP MACRO with_24_hours(_text, _hour, _half) AS coalesce(
              regexp_replace(_text, ?, CASE WHEN _hour > 12 THEN _hour WHEN _half = 'p' THEN _hour % 12 + 12 ELSE _hour % 12 END || '\\2'),
              _text);
            CREATE TEMP MACRO ?(_value) AS CASE
              WHEN typeof(_value) NOT IN ('VARCHAR', 'JSON', 'VARIANT') AND NOT starts_with(typeof(_value), 'ENUM') THEN _value
              WHEN contains(_value::VARCHAR, 'M') OR contains(_value::VARCHAR, 'm')
                   OR contains(_value::VARCHAR, ' ') AND (contains(_value::VARCHAR, 'T') OR contains(_value::VARCHAR, 't'))
                THEN cast_to_type(regexp_replace(
                  with_24_hours(
                    _value::VARCHAR,
                    TRY_CAST(regexp_extract(_value::VARCHAR, ?, 1) AS INTEGER),
                    lower(regexp_extract(_value::VARCHAR, ?, 3))),
                  ?, '\\1ambiguous_\\2'), _value)
              ELSE _value END;
            CREATE TEMP MACRO ?(_value) AS list_transform([_value], lambda _given: ?(_given))[1]
            """,
            Sql.string(ClockWords.MERIDIEM),
            Sql.name(OF_COLUMN),
            Sql.string(ClockWords.MERIDIEM),
            Sql.string(ClockWords.MERIDIEM),
            Sql.string(ClockWords.RARE_ZONE),
            Sql.name(OF_ANY),
            Sql.name(OF_COLUMN));

    /** A text without words, such as a parameter's. */
    private static final String FIGURES = "'[-+:. \\dTZ]{1,40}'";

    /** A type of times or a comment after a cast's word, unless the whole operand is such a text. */
    private static final Pattern MENTION = Pattern.compile(
            "(?i)(::(?<!%1$s::)|\\bAS(?<!CAST\\(%1$s AS))\\s*(/\\*|--|(\\w+\\.)?\"?(date)?time)".formatted(FIGURES));

    static final CastChecks.Kind KIND = new CastChecks.Kind(MENTION, ClockCasts::checkOf);

    /** The checks themselves, and the calls that give no text and may prune files. */
    private static final Set<String> TEXTLESS = Set.of(
            OF_COLUMN,
            OF_ANY,
            "+",
            "-",
            "date_trunc",
            "datetrunc",
            "timezone",
            "make_timestamp",
            "make_timestamp_ns",
            "now");

    private ClockCasts() {}

    /** Comes before a new instance runs any of the user's SQL. */
    public static void define(Duck duck) {
        duck.finish(MACROS);
    }

    private static Optional<CastChecks.Check> checkOf(ParsedExpression cast) {
        ParsedExpression operand = cast.operand();
        return givesTime(cast) && mayHaveWords(operand)
                ? Optional.of(new CastChecks.Check(
                        Sql.of(" ?(", Sql.name(operand.is(ExpressionKind.COLUMN_REF) ? OF_COLUMN : OF_ANY)),
                        Sql.of(")")))
                : Optional.empty();
    }

    private static boolean givesTime(ParsedExpression cast) {
        return !cast.castsToList()
                && cast.castType().stream().anyMatch(name -> name.startsWith("time") || name.equals("datetime"));
    }

    private static boolean mayHaveWords(ParsedExpression value) {
        return switch (value.kind()) {
            case VALUE_CONSTANT ->
                value.literal().filter(ClockWords::areMisread).isPresent();
            case OPERATOR_CAST -> !givesTime(value) && !value.castsTo("date") && mayHaveWords(value.operand());
            case VALUE_PARAMETER, STAR -> false;
            default -> !TEXTLESS.contains(value.function());
        };
    }
}
