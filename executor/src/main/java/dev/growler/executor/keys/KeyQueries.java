package dev.growler.executor.keys;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.RepeatedKeys;
import dev.growler.planner.rules.TableRules;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The queries that hold new rows against one key. Each gives the words for one offending key, or no row. */
record KeyQueries(Constraint key, TableRules rules) {
    /** Of the new rows, or between them and the others. */
    Sql repeated(Sql added, Optional<Sql> others) {
        return Sql.of("SELECT ? FROM (?) LIMIT 1", described(), counts(added, others));
    }

    /** The same, but for the keys that were as frequent among the earlier rows. */
    Sql increased(Sql added, Optional<Sql> others, Sql earlier) {
        return Sql.of(
                "SELECT ? FROM (?) LEFT JOIN (SELECT ?, count(*) AS earlier FROM (?) GROUP BY ALL) USING (?) WHERE copies > coalesce(earlier, 0) LIMIT 1",
                described(),
                counts(added, others),
                names(),
                keysOf(earlier),
                names());
    }

    /** Only between the new rows and the others. */
    Sql shared(Sql added, Sql others) {
        return Sql.of(
                "SELECT ? FROM (?) SEMI JOIN (?) USING (?) LIMIT 1",
                described(),
                keysOf(others),
                keysOf(added),
                names());
    }

    /** The complete keys of a table's rows, under the names of {@link #parts}. */
    Sql keysOf(Sql rows) {
        List<Sql> values = rules.keyOf(key, column -> Sql.name(column.name()));
        List<Sql> parts = parts();
        return Sql.of(
                "SELECT ? FROM ? WHERE ?",
                Sql.list(IntStream.range(0, values.size())
                        .mapToObj(i -> Sql.of("? AS ?", values.get(i), parts.get(i)))
                        .toList()),
                rows,
                RepeatedKeys.isComplete(values));
    }

    List<Sql> parts() {
        return key.columns().stream()
                .map(id -> Sql.name(RowAddress.HIDDEN + "_key" + id))
                .toList();
    }

    GrowlerException violation(String table, String values, String reason) {
        return new GrowlerException(
                SqlState.UNIQUE_VIOLATION,
                "Duplicate key %s violates the %s of table %s%s".formatted(values, key.label(), table, reason));
    }

    private Sql counts(Sql added, Optional<Sql> others) {
        Sql all = others.map(stored -> Sql.of(
                        "? UNION ALL FROM (?) SEMI JOIN (?) USING (?)",
                        keysOf(added),
                        keysOf(stored),
                        keysOf(added),
                        names()))
                .orElse(keysOf(added));
        return Sql.of("SELECT ?, count(*) AS copies FROM (?) GROUP BY ALL HAVING copies > 1", names(), all);
    }

    private Sql names() {
        return Sql.list(parts());
    }

    private Sql described() {
        return rules.describe(key.columns(), parts());
    }
}
