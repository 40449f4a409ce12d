package dev.growler.parser.dialect;

import dev.growler.common.Sql;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;

/** The columns whose values a query might compare. NaN compares as false in Trino, and as the largest in DuckDB. */
final class NanExposure {
    private final Set<String> columns = new HashSet<>();
    private boolean compares;
    private int stars;
    private boolean renamesUnseenColumns;

    void column(String name) {
        columns.add(name.toLowerCase(Locale.ROOT));
    }

    void comparison() {
        compares = true;
    }

    void star() {
        stars++;
    }

    /** Writes a query whose columns are taken by position, so that a star in it hides their names. */
    Sql byPosition(Supplier<Sql> query) {
        int before = stars;
        Sql sql = query.get();
        renamesUnseenColumns |= stars > before;
        return sql;
    }

    Set<String> names() {
        if (compares && renamesUnseenColumns) {
            throw Refusals.uses("a comparison beside a * whose columns are taken by position");
        }
        return compares ? columns : Set.of();
    }
}
