package dev.growler.planner.read;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** DuckDB's settings that can change the value of an expression, other than the time zone. A materialized view stores a digest of them in this order. */
public enum ResultSetting {
    DEFAULT_COLLATION(""),
    CALENDAR("gregorian"),
    DEFAULT_NULL_ORDER("NULLS_LAST"),
    DEFAULT_ORDER("ASC.*"),
    IEEE_FLOATING_POINT_OPS("true"),
    INTEGER_DIVISION("false"),
    REGEX_MATCH_OPERATOR_SEMANTICS("partial");

    private final String initial;

    /** @param initial a pattern for the value that a new connection has */
    ResultSetting(String initial) {
        this.initial = initial;
    }

    /** A select list of their present values. */
    public static Sql current() {
        return Sql.list(List.of(values()), setting -> Sql.of("current_setting(?)", Sql.string(setting.key())));
    }

    String key() {
        return Names.fold(name());
    }

    boolean isInitial(@Nullable String value) {
        return String.valueOf(value).matches(initial);
    }
}
