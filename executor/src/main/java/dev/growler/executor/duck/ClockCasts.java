package dev.growler.executor.duck;

import dev.growler.common.ClockWords;
import dev.growler.common.RaisedError;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.WrappedStatement.Wrap;
import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Has each written cast of a text to a time read its {@link ClockWords} rightly, or fail. A cast to a type that only holds times fails if it
 * would lose such a word. {@link ClockConstants} and {@link UnwrittenClockCasts} see to the casts that DuckDB adds by itself.
 */
final class ClockCasts {
    /** These name their argument many times, and leave nothing in a plan unless it has a text. So they suit a column, which may prune files. */
    private static final String READ_COLUMN = "read_clock_words";

    private static final String GUARD_COLUMN = "guard_clock_words";

    /** These compute their argument once. */
    private static final String READ = "read_clock_words_once";

    private static final String GUARD = "guard_clock_words_once";

    /** Gives JSON back, and fails if it has such a value while the structure of {@code json_transform} has a time. */
    static final String GUARD_JSON = "guard_clock_words_of_json";

    private static final Sql MISREAD = Sql.string(ClockWords.MISREAD_VALUE);

    /** The tests for single letters spare most texts the patterns. A rare zone gets a name that DuckDB does not know. */
    private static final Sql READING = Sql.of(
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
            Sql.name(READ_COLUMN),
            Sql.string(ClockWords.MERIDIEM),
            Sql.string(ClockWords.MERIDIEM),
            Sql.string(ClockWords.RARE_ZONE),
            Sql.name(READ),
            Sql.name(READ_COLUMN));

    private static final Sql FAILURE = RaisedError.failing(
            SqlState.INVALID_TEXT,
            Sql.of(
                    "printf(?, regexp_extract(_given::VARCHAR, ?, 1))",
                    Sql.string(
                            "DuckDB would misread the AM, PM or zone of '%s' here. Cast that text by itself to TIME or TIMESTAMP"),
                    MISREAD));

    /** A word is lost if the text of the cast's result has fewer than that of the value. */
    private static final Sql GUARDING = Sql.of(
            """
            CREATE TEMP MACRO time_fields(_value) AS regexp_extract_all(typeof(_value), '[^ (]* *TIME');
            CREATE TEMP MACRO has_no_text_for(_value, _sample) AS
              time_fields(_value) = time_fields(_sample) OR NOT regexp_matches(typeof(_value), 'VARCHAR|JSON|VARIANT|ENUM');
            CREATE TEMP MACRO count_clock_words(_value) AS len(regexp_extract_all(coalesce(_value::VARCHAR, ''), ?));
            CREATE TEMP MACRO ?(_value, _sample) AS list_filter([_value], lambda _given: CASE
              WHEN has_no_text_for(_given, _sample) THEN true
              WHEN regexp_matches(_given::VARCHAR, ?) IS NOT TRUE THEN true
              WHEN count_clock_words(_given)
                   > count_clock_words(try(cast_to_type(CASE WHEN regexp_matches(_given::VARCHAR, ?) THEN _given END, _sample)))
                THEN ?
              ELSE true END)[1];
            CREATE TEMP MACRO ?(_value, _sample) AS CASE WHEN has_no_text_for(_value, _sample) THEN _value ELSE ?(_value, _sample) END;
            CREATE TEMP MACRO ?(_json, _structure) AS list_filter([_json], lambda _given: CASE
              WHEN regexp_matches(_structure, ?) AND regexp_matches(_given, ?) THEN ? ELSE true END)[1]
            """,
            MISREAD,
            Sql.name(GUARD),
            MISREAD,
            MISREAD,
            FAILURE,
            Sql.name(GUARD_COLUMN),
            Sql.name(GUARD),
            Sql.name(GUARD_JSON),
            Sql.string("(?i)\"(date)?time[^\"]*\"\\s*([,}\\]]|$)"),
            MISREAD,
            FAILURE);

    static final Sql MACROS = Sql.of("?; ?", READING, GUARDING);

    /** A constant without words, such as a parameter's text. */
    private static final String FIGURES = "(?:'[-+:. \\dTZ]{1,40}'|\\bNULL)";

    /** A type that may hold times, or a comment, after a cast's word, unless the whole operand is such a constant. */
    private static final Pattern MENTION = Pattern.compile(
            "(?i)(::(?<!%1$s::)|\\bAS(?<!CAST\\(%1$s AS))\\s*(/\\*|--|(\\w+\\.)?\"?((date)?time|(struct|row|tuple|map|union)\\s*\\())"
                    .formatted(FIGURES));

    static final CastChecks.Kind KIND = new CastChecks.Kind(MENTION, ClockCasts::checkOf);

    /** The calls that give no text, and may prune files. */
    private static final Set<String> TEXTLESS =
            Set.of("+", "-", "date_trunc", "datetrunc", "timezone", "make_timestamp", "make_timestamp_ns", "now");

    private static final Set<String> CONSTRUCTORS = Set.of("list_value", "struct_pack", "row", "map");
    private static final Set<String> CHECKS = Set.of(READ_COLUMN, READ, GUARD_COLUMN, GUARD);

    private ClockCasts() {}

    /** The call that gives a text with 24 hours. */
    static Wrap reading(ParsedExpression text) {
        return new Wrap(Sql.of(" ?(", Sql.name(isColumn(text) ? READ_COLUMN : READ)), Sql.of(")"));
    }

    /** The call that fails if a cast would lose a word. */
    static CastChecks.Check guarding(ParsedExpression cast) {
        Sql macro = Sql.name(isColumn(cast.operand()) ? GUARD_COLUMN : GUARD);
        return type -> new Wrap(Sql.of(" ?(", macro), Sql.of(", CAST(NULL AS ?))", type));
    }

    /** Whether a value in a plan comes from one of the checks. A plan has their patterns, but not their names. */
    static boolean isChecked(BoundExpression value) {
        return value.has(
                BoundExpression.class,
                part -> Set.of(ClockWords.MERIDIEM, ClockWords.MISREAD_VALUE)
                        .contains(part.value().text()));
    }

    private static Optional<CastChecks.Check> checkOf(ParsedExpression cast) {
        if (!mayHaveWords(cast.operand())) {
            return Optional.empty();
        } else if (givesTime(cast)) {
            return Optional.of(type -> reading(cast.operand()));
        }
        return cast.typesWithin().stream().anyMatch(ClockCasts::isTime)
                ? Optional.of(guarding(cast))
                : Optional.empty();
    }

    private static boolean givesTime(ParsedExpression cast) {
        return !cast.castsToList() && cast.castType().stream().anyMatch(ClockCasts::isTime);
    }

    private static boolean isTime(String type) {
        return type.startsWith("time") || type.equals("datetime");
    }

    private static boolean isColumn(ParsedExpression value) {
        return value.is(ExpressionKind.COLUMN_REF) || value.isColumns();
    }

    private static boolean mayHaveWords(ParsedExpression value) {
        return switch (value.kind()) {
            case VALUE_CONSTANT ->
                value.literal().filter(ClockWords::areMisread).isPresent();
            case OPERATOR_CAST ->
                !givesTime(value) && !value.castType().contains("date") && mayHaveWords(value.operand());
            case CASE_EXPR ->
                mayHaveWords(value.otherwise())
                        || value.branches().stream().anyMatch(branch -> mayHaveWords(branch.result()));
            case VALUE_PARAMETER -> false;
            case STAR -> value.isColumns();
            default ->
                CONSTRUCTORS.contains(value.function())
                        ? value.arguments().stream().anyMatch(argument -> mayHaveWords(argument.value()))
                        : !TEXTLESS.contains(value.function()) && !CHECKS.contains(value.function());
        };
    }
}
