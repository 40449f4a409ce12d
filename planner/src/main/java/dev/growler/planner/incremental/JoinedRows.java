package dev.growler.planner.incremental;

import dev.growler.common.Sql;
import dev.growler.planner.incremental.FromClause.Equality;
import dev.growler.planner.incremental.FromClause.Value;
import dev.growler.planner.incremental.FromItem.Join;
import dev.growler.planner.incremental.FromItem.Leaf;
import dev.growler.planner.tree.ParsedExpression;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** The rows that a FROM and a WHERE give: those with some keys, and those that have changed. */
final class JoinedRows {
    /** What follows FROM, and the conditions of the WHERE. */
    record FromWhere(Sql from, List<Sql> where) {
        Sql sql() {
            return where.isEmpty() ? Sql.of("FROM ?", from) : Sql.of("FROM ? WHERE ?", from, Sql.join(" AND ", where));
        }
    }

    /**
     * The rows that have a row of the anchor, and meet some conditions. Each comes of one row of the anchor, whatever its others are.
     *
     * @param types the type that each full join has for these rows
     */
    private record Term(Leaf anchor, Map<Join, String> types, List<Sql> conditions) {
        Term within(Join join, String type, List<Sql> more) {
            var all = new HashMap<>(types);
            all.put(join, type);
            return new Term(
                    anchor,
                    all,
                    Stream.concat(conditions.stream(), more.stream()).toList());
        }
    }

    /** A leaf that has changed makes the best anchor, as its rows need not be looked up. Of two such, the larger does. */
    private static final Comparator<Derivation> AS_ANCHOR =
            Comparator.comparing(Derivation::mayHaveChanged).thenComparingLong(Derivation::size);

    private final FromClause from;
    private final DeltaWork work;

    JoinedRows(FromClause from, DeltaWork work) {
        this.from = from;
        this.work = work;
    }

    FromWhere all(When when) {
        return new FromWhere(
                from.root().sql(leaf -> leaf.rows().orElseThrow().rows(when, Optional.empty()), Join::type),
                from.where());
    }

    /** Just the rows in which these expressions have one of the keys. */
    FromWhere matching(When when, KeySet keys, Map<Integer, ParsedExpression> expressions) {
        var byLeaf = new LinkedHashMap<Leaf, Map<Integer, Value>>();
        expressions.forEach((part, expression) -> from.value(expression)
                .filter(value ->
                        !from.root().mayLack(value.leaf()) || (value.column().isPresent() && !keys.hasNull(part)))
                .ifPresent(value -> byLeaf.computeIfAbsent(value.leaf(), leaf -> new TreeMap<>())
                        .put(part, value)));
        Optional<Leaf> entry = byLeaf.keySet().stream()
                .max(Comparator.comparingLong(leaf -> leaf.rows().orElseThrow().size()));
        Map<Integer, Value> tested = entry.map(byLeaf::get).orElse(Map.of());
        Sql joined = entry.map(anchor -> {
                    var paths = new JoinPaths(from, anchor, work);
                    Sql rows = paths.matching(anchor, new JoinPaths.Match(keys, tested), when);
                    BiFunction<Leaf, When, Sql> leaves =
                            paths.spread(Delta.of(side -> Optional.of(rows).filter(any -> side == when)));
                    return from.root().sql(leaf -> leaves.apply(leaf, when), Join::type);
                })
                .orElseGet(() -> all(when).from());
        if (tested.size() == expressions.size()
                && entry.filter(from.root()::mayLack).isEmpty()) {
            return new FromWhere(joined, from.where());
        }
        Map<Integer, Sql> values = KeySet.each(expressions, work.parser()::print);
        return new FromWhere(
                keys.matching(joined, values),
                Stream.concat(from.where().stream(), Stream.of(keys.bounds(values)))
                        .toList());
    }

    /** Whether the rows that have changed can be found without joining all. */
    boolean tracesChanges() {
        List<Term> terms = terms(from.root());
        return !terms.isEmpty()
                && terms.stream().allMatch(term -> new JoinPaths(from, term.anchor(), work).tracesChanges());
    }

    /** The change of a query that gives rows for each joined row by itself. */
    Delta delta(Function<FromWhere, Sql> query) {
        if (from.inputs().stream()
                .allMatch(leaf -> leaf.rows().orElseThrow().delta().isEmpty())) {
            return Delta.NONE;
        }
        if (!tracesChanges()) {
            return Delta.of(when -> Optional.of(query.apply(all(when))));
        }
        return Delta.sum(
                terms(from.root()).stream().map(term -> delta(term, query)).toList());
    }

    private Delta delta(Term term, Function<FromWhere, Sql> query) {
        var paths = new JoinPaths(from, term.anchor(), work);
        Delta affected = paths.affected();
        BiFunction<Leaf, When, Sql> leaves = paths.spread(affected);
        return Delta.of(when -> affected.at(when)
                .map(rows -> query.apply(new FromWhere(
                        from.root()
                                .sql(
                                        leaf -> leaves.apply(leaf, when),
                                        join -> term.types().getOrDefault(join, join.type())),
                        Stream.concat(from.where().stream(), term.conditions().stream())
                                .toList()))));
    }

    /** Terms that share all of an item's rows out among them. There are none if that cannot be done. */
    private List<Term> terms(FromItem item) {
        if (!(item instanceof Join join)) {
            return item.leaves()
                    .filter(leaf -> leaf.rows().isPresent())
                    .map(leaf -> new Term(leaf, Map.of(), List.of()))
                    .toList();
        }
        return switch (join.type()) {
            case "INNER" ->
                Stream.of(terms(join.left()), terms(join.right()))
                        .filter(terms -> !terms.isEmpty())
                        .max(Comparator.comparing(
                                terms -> terms.get(0).anchor().rows().orElseThrow(), AS_ANCHOR))
                        .orElse(List.of());
            case "RIGHT" -> terms(join.right());
            case "FULL" -> termsOfFull(join);
            default -> terms(join.left());
        };
    }

    /** The rows that have a left side, and those that do not. A column that the join compares is NULL only in the latter. */
    private List<Term> termsOfFull(Join join) {
        List<Equality> compared = from.equalities().stream()
                .filter(equality -> equality.join().equals(Optional.of(join))
                        && join.left().holds(equality.one().leaf())
                        && equality.one().column().isPresent())
                .toList();
        List<Term> left = terms(join.left());
        List<Term> right = terms(join.right());
        // A column of USING would have another type in a join that is not full.
        boolean keepsTypes = join.using().isEmpty()
                || compared.stream()
                                .filter(equality -> equality.oneType().equals(equality.otherType()))
                                .count()
                        == join.using().size();
        if (compared.isEmpty() || left.isEmpty() || right.isEmpty() || !keepsTypes) {
            return List.of();
        }
        List<Sql> lacksLeft = List.of(Sql.of("? IS NULL", compared.get(0).one().sql()));
        return Stream.concat(
                        left.stream().map(term -> term.within(join, "LEFT", List.of())),
                        right.stream().map(term -> term.within(join, "RIGHT", lacksLeft)))
                .toList();
    }
}
