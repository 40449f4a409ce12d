package dev.growler.server.catalog;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.tree.ParsedExpression;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The calls that DuckDB reads in another way than PostgreSQL, although it has their functions. Their arguments have been translated. */
record CallTranslation(Templates templates) {
    private static final Map<String, String> RENAMED =
            Map.of("json_build_object", "json_object", "json_build_array", "json_array");

    /** In PostgreSQL's LIKE, a backslash takes the meaning from the next character. Drivers rely on that for names with underscores. */
    private static final Map<String, String> LIKES =
            Map.of("~~", "like_escape", "!~~", "not_like_escape", "~~*", "ilike_escape", "!~~*", "not_ilike_escape");

    private static final Pattern PLACEHOLDER = Pattern.compile("%[sIL%]");

    /** Whether a call is PostgreSQL's own, and not also one that a query for DuckDB might have. */
    static boolean isPostgres(ParsedExpression call) {
        return RENAMED.containsKey(call.function())
                || (call.function().equals("format")
                        && call.argument(0)
                                .literal()
                                .filter(text -> PLACEHOLDER.matcher(text).find() && !text.contains("{"))
                                .isPresent());
    }

    /** Empty for any other call. The function gives the name in DuckDB of one of the catalog's macros. */
    Optional<ParsedExpression> translate(ParsedExpression call, Function<String, Sql> macros) {
        List<ParsedExpression> arguments =
                call.arguments().stream().map(ParsedExpression.Argument::value).toList();
        if (RENAMED.containsKey(call.function())) {
            return Optional.of(call.calling(List.of(RENAMED.get(call.function()))));
        } else if (LIKES.containsKey(call.function())) {
            return Optional.of(
                    templates.fill(Sql.of("?(#1, #2, '\\')", Sql.name(LIKES.get(call.function()))), arguments));
        }
        return isPostgres(call)
                ? Optional.of(templates.fill(
                        format(arguments.get(0).literal().orElseThrow(), arguments.size(), macros), arguments))
                : Optional.empty();
    }

    private static Sql format(String pattern, int arguments, Function<String, Sql> macros) {
        var parts = new ArrayList<Sql>();
        Matcher placeholder = PLACEHOLDER.matcher(pattern);
        int end = 0;
        int used = 1;
        for (; placeholder.find(); end = placeholder.end()) {
            parts.add(Sql.string(pattern.substring(end, placeholder.start())));
            Sql next =
                    Sql.of("CAST(#? AS VARCHAR)", Sql.number(placeholder.group().equals("%%") ? used : ++used));
            parts.add(
                    switch (placeholder.group()) {
                        case "%I" -> Sql.of("?(?)", macros.apply("quote_ident"), next);
                        case "%L" -> Sql.of("coalesce(?(?), 'NULL')", macros.apply("quote_literal"), next);
                        case "%s" -> next;
                        default -> Sql.string("%");
                    });
        }
        if (used > arguments || placeholder.replaceAll("").contains("%")) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT, "format takes %s, %I, %L and %%, and an argument for each but the last");
        }
        return Sql.of("concat(?, ?)", Sql.list(parts), Sql.string(pattern.substring(end)));
    }
}
