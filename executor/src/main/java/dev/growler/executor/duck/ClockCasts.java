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

    private static final String KEEP_COLUMN = "keep_clock_words";

    /** These compute their argument once. */
    private static final String READ = "read_clock_words_once";

    private static final String KEEP = "keep_clock_words_once";

    /** Is true, and fails if JSON would lose a word on its way into the structure of {@code json_transform}. */
    static final String KEEP_IN_JSON = "keeps_clock_words_of_json";

    private static final Sql WORDS = Sql.string(ClockWords.ANY);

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

    /** A word is lost if the result's text has fewer than the value's. */
    private static final Sql KEEPING = Sql.of(
            """
            CREATE TEMP MACRO has_no_text_for(_value, _sample) AS
              typeof(_value) = typeof(_sample) OR NOT regexp_matches(typeof(_value), 'VARCHAR|JSON|VARIANT|ENUM');
            CREATE TEMP MACRO keeps_clock_words(_value, _result) AS CASE
              WHEN len(regexp_extract_all(_value::VARCHAR, ?)) > len(regexp_extract_all(coalesce(_result::VARCHAR, ''), ?))
                THEN ?
              ELSE true END;
            CREATE TEMP MACRO ?(_value, _sample) AS list_filter([_value], lambda _given: CASE
              WHEN has_no_text_for(_given, _sample) THEN true
              WHEN regexp_matches(_given::VARCHAR, ?)
                THEN keeps_clock_words(_given, try(cast_to_type(CASE WHEN regexp_matches(_given::VARCHAR, ?) THEN _given END, _sample)))
              ELSE true END)[1];
            CREATE TEMP MACRO ?(_value, _sample) AS CASE WHEN has_no_text_for(_value, _sample) THEN _value ELSE ?(_value, _sample) END;
            CREATE TEMP MACRO ?(_json, _structure) AS CASE
              WHEN NOT regexp_matches(_structure, 'time', 'i') THEN true
              WHEN regexp_matches(_json, ?) THEN keeps_clock_words(
                system.main.json_transform(_json, regexp_replace(_structure, ?, '"VARCHAR"\\1', 'g')),
                system.main.json_transform(_json, _structure))
              ELSE true END
            """,
            WORDS,
            WORDS,
            RaisedError.failing(
                    SqlState.INVALID_TEXT,
                    Sql.of(
                            "printf(?, regexp_extract(_value::VARCHAR, ?))",
                            Sql.string(
                                    "DuckDB would misread the last word of '%s' here. Cast that text by itself to TIME or TIMESTAMP"),
                            WORDS)),
            Sql.name(KEEP),
            WORDS,
            WORDS,
            Sql.name(KEEP_COLUMN),
            Sql.name(KEEP),
            Sql.name(KEEP_IN_JSON),
            WORDS,
            Sql.string("(?i)\"(?:date)?time[^\"]*\"(\\s*(?:[,}\\]]|$))"));

    static final Sql MACROS = Sql.of("?; ?", READING, KEEPING);

    /** A text without words, such as a parameter's. */
    private static final String FIGURES = "'[-+:. \\dTZ]{1,40}'";

    /** A type that may hold times, or a comment, after a cast's word, unless the whole operand is such a text. */
    private static final Pattern MENTION = Pattern.compile(
            "(?i)(::(?<!%1$s::)|\\bAS(?<!CAST\\(%1$s AS))\\s*(/\\*|--|(\\w+\\.)?\"?((date)?time|interval|(struct|row|tuple|map|union)\\s*\\())"
                    .formatted(FIGURES));

    static final CastChecks.Kind KIND = new CastChecks.Kind(MENTION, ClockCasts::checkOf);

    /** The calls that give no text, and may prune files. */
    private static final Set<String> TEXTLESS =
            Set.of("+", "-", "date_trunc", "datetrunc", "timezone", "make_timestamp", "make_timestamp_ns", "now");

    private static final Set<String> CONSTRUCTORS = Set.of("list_value", "struct_pack", "row", "map");
    private static final Set<String> CHECKS = Set.of(READ_COLUMN, READ, KEEP_COLUMN, KEEP);

    private ClockCasts() {}

    /** The call that gives a text with 24 hours. */
    static Wrap reading(ParsedExpression text) {
        return new Wrap(Sql.of(" ?(", Sql.name(isColumn(text) ? READ_COLUMN : READ)), Sql.of(")"));
    }

    /** The call that fails if a cast would lose a word. */
    static CastChecks.Check keeping(ParsedExpression cast) {
        Sql macro = Sql.name(isColumn(cast.operand()) ? KEEP_COLUMN : KEEP);
        return type -> new Wrap(Sql.of(" ?(", macro), Sql.of(", CAST(NULL AS ?))", type));
    }

    /** Whether a value in a plan comes from one of the checks. */
    static boolean isChecked(BoundExpression value) {
        return value.has(BoundExpression.class, part -> part.value().text().startsWith(ClockWords.MERIDIEM));
    }

    private static Optional<CastChecks.Check> checkOf(ParsedExpression cast) {
        if (!mayHaveWords(cast.operand())) {
            return Optional.empty();
        } else if (givesTime(cast)) {
            return Optional.of(type -> reading(cast.operand()));
        }
        return cast.typesWithin().stream().anyMatch(name -> isTime(name) || name.equals("interval"))
                ? Optional.of(keeping(cast))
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
            case VALUE_PARAMETER -> false;
            case STAR -> value.isColumns();
            default ->
                CONSTRUCTORS.contains(value.function())
                        ? value.arguments().stream().anyMatch(argument -> mayHaveWords(argument.value()))
                        : !TEXTLESS.contains(value.function()) && !CHECKS.contains(value.function());
        };
    }
}
