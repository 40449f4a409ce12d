package dev.growler.executor.duck;

import dev.growler.common.RaisedError;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;

/**
 * Keeps deep JSON from the parts of DuckDB that recurse on it, as an overflow of the stack ends the process. The functions are
 * hidden behind macros that check their argument, and {@link VariantCasts} puts the same check into casts.
 */
final class JsonDepth {
    /** The macro that gives its first argument back, and fails if that holds JSON of more levels than the second says. */
    static final String CHECK = "check_json_depth";
    /** A level of a cast takes 1.6 KB of a thread's stack, which has 8 MB. */
    static final int LEVELS = 1_000;
    /** For JSON that stands for a type. From 128 levels on, {@code json_structure} spoils the database. */
    private static final int TYPE_LEVELS = 127;
    /** A pattern settles long documents of up to so many levels in one pass. */
    private static final int USUAL_LEVELS = 12;

    private static final String STRING = "\"(?:[^\"\\\\]|\\\\.)*\"";
    /** The start of the message, by which a plan shows the check. */
    static final String FAILURE = "A JSON value is past the limit of ";

    /**
     * The value is named once, as it may be random or a subquery.
     * Where the n-th opening bracket is the p-th bracket of all, it is 2n - p levels deep.
     */
    static final Sql MACROS = Sql.of(
            """
            CREATE TEMP MACRO ?(document, levels, is_text := false) AS list_filter([document], lambda _value: CASE
              WHEN NOT is_text AND NOT contains(typeof(_value), 'JSON') THEN true
              WHEN (is_text OR typeof(_value) = 'JSON') AND strlen(_value::VARCHAR) <= 2 * levels THEN true
              ELSE list_transform(
                [CASE WHEN is_text OR typeof(_value) = 'JSON' THEN _value::VARCHAR ELSE to_json(_value)::VARCHAR END],
                lambda _text: CASE
                  WHEN strlen(_text) <= 2 * levels THEN true
                  WHEN regexp_full_match(_text, ?) THEN true
                  WHEN list_max(list_transform(
                         list_filter(
                           list_transform(
                             string_split(regexp_replace(_text, ?, '', 'g'), ''),
                             lambda _bracket, _p: CASE WHEN _bracket IN ('[', '{') THEN _p END),
                           lambda _p: _p IS NOT NULL),
                         lambda _p, _n: 2 * _n - _p)) > levels
                    THEN ?
                  ELSE true END)[1] END)[1];
            CREATE TEMP MACRO json_contains(haystack, needle) AS system.main.json_contains(?, needle);
            CREATE TEMP MACRO json_pretty(json) AS system.main.json_pretty(?);
            CREATE TEMP MACRO json_structure(json) AS system.main.json_structure(?);
            CREATE TEMP MACRO json_transform(json, structure) AS system.main.json_transform(?);
            CREATE TEMP MACRO json_transform_strict(json, structure) AS system.main.json_transform_strict(?);
            CREATE TEMP MACRO from_json(json, structure) AS json_transform(json, structure);
            CREATE TEMP MACRO from_json_strict(json, structure) AS json_transform_strict(json, structure);
            CREATE TEMP MACRO variant_group_array(x) AS CAST(?(list(x), ?) AS VARIANT)
            """,
            Sql.name(CHECK),
            Sql.string(shallow(USUAL_LEVELS)),
            Sql.string(STRING + "|[^\"\\[\\]{}]+"),
            RaisedError.failing(
                    SqlState.TOO_COMPLEX,
                    Sql.of("? || format('{:,}', levels) || ' levels of arrays and objects'", Sql.string(FAILURE))),
            checked("haystack", LEVELS),
            checked("json", LEVELS),
            checked("json", TYPE_LEVELS),
            transformArguments(),
            transformArguments(),
            Sql.name(CHECK),
            Sql.number(LEVELS));

    private JsonDepth() {}

    private static Sql transformArguments() {
        return Sql.of("?(json, structure), ?", Sql.name(ClockCasts.GUARD_JSON), checked("structure", TYPE_LEVELS));
    }

    private static Sql checked(String parameter, int levels) {
        return Sql.of("?(?, ?, is_text := true)", Sql.name(CHECK), Sql.name(parameter), Sql.number(levels));
    }

    /** The pattern of JSON with at most so many levels. */
    private static String shallow(int levels) {
        String nested = levels == 0 ? "" : "|[\\[{]" + shallow(levels - 1) + "[\\]}]";
        return "(?:[^\"\\[\\]{}]|" + STRING + nested + ")*";
    }
}
