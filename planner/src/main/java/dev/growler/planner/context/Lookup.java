package dev.growler.planner.context;

import dev.growler.common.Sql;
import dev.growler.planner.plan.Read;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers the small questions about rows on which a plan depends, such as the range of a staged source's keys, or whether a
 * column that is to become NOT NULL holds a NULL. The executor runs them.
 */
public interface Lookup {
    /** The rows of a small query, as text. */
    List<List<@Nullable String>> rows(Read read);

    default boolean hasRows(Sql query) {
        return !rows(Sql.of("SELECT 1 FROM (?) LIMIT 1", query)).isEmpty();
    }

    default List<List<@Nullable String>> rows(Sql query) {
        return rows(Read.of(query));
    }
}
