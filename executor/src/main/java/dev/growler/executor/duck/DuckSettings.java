package dev.growler.executor.duck;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import java.util.List;
import java.util.Optional;

/** The names of DuckDB's settings. */
public final class DuckSettings {
    private DuckSettings() {}

    /** With their other spellings. */
    public static List<String> names(Duck duck) {
        return duck.queryApart(
                Sql.of("SELECT name FROM duckdb_settings() UNION ALL SELECT unnest(aliases) FROM duckdb_settings()"),
                row -> row.getString(1));
    }

    /** The error for a name that is none of them. */
    public static Optional<GrowlerException> unknown(String name, Duck duck) {
        List<String> known = names(duck);
        return known.stream().anyMatch(setting -> Names.match(setting, name))
                ? Optional.empty()
                : Optional.of(new GrowlerException(
                        SqlState.UNKNOWN_OBJECT, "There is no setting " + name + Names.suggestion(name, known)));
    }
}
