package dev.growler.ingest.load;

import dev.growler.common.Sql;
import java.util.List;
import java.util.stream.IntStream;

/** The order of {@code dedup_sort} in SQL. The row that comes first wins. Values are given for its leading terms. */
record Ranking(List<LoadOptions.Rank> terms) {
    /** The terms of an ORDER BY. */
    List<Sql> sortKeys(List<Sql> values) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> Sql.of(
                        "? ? NULLS ?",
                        values.get(i),
                        terms.get(i).descending() ? Sql.of("DESC") : Sql.of("ASC"),
                        terms.get(i).nullsFirst() ? Sql.of("FIRST") : Sql.of("LAST")))
                .toList();
    }

    /** False for a tie, and never NULL. */
    Sql comesBefore(List<Sql> one, List<Sql> other) {
        Sql test = Sql.FALSE;
        for (int i = one.size() - 1; i >= 0; i--) {
            LoadOptions.Rank term = terms.get(i);
            test = Sql.of(
                    "CASE WHEN ? IS NOT DISTINCT FROM ? THEN ? WHEN ? IS NULL THEN ? WHEN ? IS NULL THEN ? ELSE ? ? ? END",
                    one.get(i),
                    other.get(i),
                    test,
                    one.get(i),
                    Sql.bool(term.nullsFirst()),
                    other.get(i),
                    Sql.bool(!term.nullsFirst()),
                    one.get(i),
                    term.descending() ? Sql.of(">") : Sql.of("<"),
                    other.get(i));
        }
        return test;
    }
}
