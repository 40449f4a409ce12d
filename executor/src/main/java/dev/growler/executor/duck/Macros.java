package dev.growler.executor.duck;

import dev.growler.common.Sql;
import java.util.List;

/** The macros that every instance of DuckDB has from us. */
public final class Macros {
    private Macros() {}

    /** Comes before a new instance runs any of the user's SQL. */
    public static void define(Duck duck) {
        duck.finish(
                Sql.join("; ", List.of(DateTrunc.MACROS, ClockCasts.MACROS, JsonDepth.MACROS, NumericCasts.MACROS)));
    }
}
