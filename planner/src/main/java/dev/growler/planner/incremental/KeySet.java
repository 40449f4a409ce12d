package dev.growler.planner.incremental;

import dev.growler.common.Sql;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.rules.RepeatedKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Distinct keys in a temporary table. A NULL in a key equals a NULL. Values for a key's parts are given by the parts' numbers. */
public final class KeySet {
    private final Sql table;
    private final List<KeyRanges> parts;

    private KeySet(Sql table, List<KeyRanges> parts) {
        this.table = table;
        this.parts = parts;
    }

    /**
     * Stages the rows of a query as keys, unless it has none.
     *
     * @param types of the query's columns. If there are none, the one key matches every row
     * @param withNulls whether the keys that hold a NULL count, as they do in a group and do not in a join
     */
    public static Optional<KeySet> of(Sql rows, List<String> types, boolean withNulls, DeltaWork work) {
        List<Sql> names =
                IntStream.range(0, types.size()).mapToObj(KeySet::name).toList();
        Sql table = work.stage(
                names.isEmpty()
                        ? Sql.of("SELECT 1 FROM (?) LIMIT 1", rows)
                        : Sql.of(
                                "SELECT DISTINCT * FROM (?) AS keys(?) WHERE ?",
                                rows,
                                Sql.list(names),
                                withNulls ? Sql.TRUE : RepeatedKeys.isComplete(names)));
        return KeyRanges.of(table, names, types, work.lookup()).map(parts -> new KeySet(table, parts));
    }

    int size() {
        return parts.size();
    }

    boolean hasNull(int part) {
        return parts.get(part).hasNull();
    }

    /** A select list for the rows of a FROM clause that have one of the keys. */
    public Sql filter(Sql from, Sql select, Map<Integer, Sql> values) {
        return Sql.of("SELECT ? FROM ? WHERE ?", select, matching(from, values), bounds(values));
    }

    /** The FROM clause, with only the rows that have one of the keys. */
    Sql matching(Sql from, Map<Integer, Sql> values) {
        return Sql.of("? SEMI JOIN ? ON ?", from, table, equal(values));
    }

    /** The FROM clause, with only the rows that have none. */
    Sql notMatching(Sql from, Map<Integer, Sql> values) {
        return Sql.of("? ANTI JOIN ? ON ?", from, table, equal(values));
    }

    /** A condition of constants that each matching row meets, so that files can be pruned by it. */
    public Sql bounds(Map<Integer, Sql> values) {
        return all(values, (part, value) -> parts.get(part).test(value));
    }

    /** DuckDB skips row groups for an equality, but not for IS NOT DISTINCT FROM. */
    private Sql equal(Map<Integer, Sql> values) {
        return all(
                values,
                (part, value) ->
                        Sql.of(hasNull(part) ? "? IS NOT DISTINCT FROM ?.?" : "? = ?.?", value, table, name(part)));
    }

    private static Sql all(Map<Integer, Sql> values, BiFunction<Integer, Sql, Sql> test) {
        var tests = new ArrayList<>(List.of(Sql.TRUE));
        values.forEach((part, value) -> tests.add(test.apply(part, value)));
        return Sql.join(" AND ", tests);
    }

    private static Sql name(int part) {
        return Sql.name(RowAddress.HIDDEN + "_key" + part);
    }

    /** Something else for each of the same parts. */
    static <A, B> Map<Integer, B> each(Map<Integer, A> parts, Function<A, B> change) {
        var changed = new TreeMap<Integer, B>();
        parts.forEach((part, value) -> changed.put(part, change.apply(value)));
        return changed;
    }
}
