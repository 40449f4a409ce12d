package dev.growler.planner.rules;

import dev.growler.common.Sql;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** SQL about rows that share a key. A key with a NULL in it equals no other. */
public final class RepeatedKeys {
    private RepeatedKeys() {}

    public static Sql isComplete(List<Sql> key) {
        return Sql.join(
                " AND ", key.stream().map(part -> Sql.of("? IS NOT NULL", part)).toList());
    }

    public static Sql equal(List<Sql> one, List<Sql> other) {
        return Sql.join(
                " AND ",
                IntStream.range(0, one.size())
                        .mapToObj(i -> Sql.of("? = ?", one.get(i), other.get(i)))
                        .toList());
    }

    /** A condition for QUALIFY: whether a row with a lower number has this row's key. */
    public static Sql follows(List<Sql> key, Sql number) {
        return Sql.of("(? AND ? > min(?) OVER (PARTITION BY ?))", isComplete(key), number, number, Sql.list(key));
    }

    /**
     * Takes rows in the order of their numbers, and gives a query for the numbers of those that share a key with a row that was taken.
     *
     * @param stage runs a query into a temporary table, and gives that table's name
     */
    public static Sql refused(
            Sql rows, Sql number, List<List<Sql>> keys, UnaryOperator<Sql> stage, Predicate<Sql> hasRows) {
        Sql follows =
                Sql.join(" OR ", keys.stream().map(key -> follows(key, number)).toList());
        if (keys.size() == 1) {
            return Sql.of("SELECT ? FROM (?) QUALIFY ?", number, rows, follows);
        }
        // A row that follows one which is itself refused may yet be taken. So each round refuses only those that follow
        // a certain row.
        Sql beaten = Sql.join(
                " OR ",
                keys.stream()
                        .map(key -> Sql.of(
                                "(? AND bool_or(NOT contested) OVER (PARTITION BY ?))", isComplete(key), Sql.list(key)))
                        .toList());
        Sql refused = Sql.of("SELECT ? FROM (?) LIMIT 0", number, rows);
        while (true) {
            Sql more = stage.apply(Sql.of(
                    "SELECT ? FROM (SELECT *, ? AS contested FROM (?) ANTI JOIN (?) USING (?)) QUALIFY contested AND (?)",
                    number,
                    follows,
                    rows,
                    refused,
                    number,
                    beaten));
            if (!hasRows.test(Sql.of("FROM ?", more))) {
                return refused;
            }
            refused = Sql.of("FROM ?", stage.apply(Sql.of("(?) UNION ALL FROM ?", refused, more)));
        }
    }
}
