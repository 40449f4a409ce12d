package dev.growler.planner.incremental;

import static java.util.Objects.requireNonNull;

import dev.growler.common.Sql;
import dev.growler.planner.incremental.FromClause.Equality;
import dev.growler.planner.incremental.FromClause.Value;
import dev.growler.planner.incremental.FromItem.Leaf;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * The equalities by which the rows of one leaf, the anchor, find all the rows of other leaves that they can be joined with. They form a
 * tree. Followed outwards, it restricts the other leaves. Followed inwards, it finds the anchor's rows that their changes touch.
 */
final class JoinPaths {
    /** The equalities from a leaf to one that is further from the anchor. */
    private record Link(Leaf near, Leaf far, List<Equality> equalities) {
        Link reversed() {
            return new Link(
                    far, near, equalities.stream().map(Equality::flipped).toList());
        }
    }

    /** The rows of a leaf that have one of some keys in these values. */
    record Match(KeySet keys, Map<Integer, Value> values) {
        Map<Integer, Sql> sql() {
            return KeySet.each(values, Value::sql);
        }
    }

    private final FromClause from;
    private final Leaf anchor;
    private final List<Link> links = new ArrayList<>();
    private final List<Leaf> reached = new ArrayList<>();
    private final DeltaWork work;

    JoinPaths(FromClause from, Leaf anchor, DeltaWork work) {
        this.from = from;
        this.anchor = anchor;
        this.work = work;
        reached.add(anchor);
        for (int i = 0; i < reached.size(); i++) {
            Leaf near = reached.get(i);
            for (Leaf far : from.inputs()) {
                List<Equality> usable = from.equalities().stream()
                        .filter(equality -> equality.one().leaf().equals(near)
                                && equality.other().leaf().equals(far)
                                && leadsOut(equality))
                        .toList();
                if (!usable.isEmpty() && !reached.contains(far)) {
                    links.add(new Link(near, far, usable));
                    reached.add(far);
                }
            }
        }
    }

    /** Whether every change to another leaf can be traced to the anchor's rows. */
    boolean tracesChanges() {
        return from.inputs().stream()
                .allMatch(leaf ->
                        reached.contains(leaf) || !leaf.rows().orElseThrow().mayHaveChanged());
    }

    /** For each state, rows for each leaf which give the same result for these rows of the anchor as all would. Both states share their keys. */
    BiFunction<Leaf, When, Sql> spread(Delta anchorRows) {
        var rows = new HashMap<Leaf, Delta>(Map.of(anchor, anchorRows));
        for (Link link : links) {
            Optional<Match> partners =
                    requireNonNull(rows.get(link.near())).all().flatMap(near -> partners(near, link));
            rows.put(
                    link.far(),
                    Delta.of(when -> anchorRows
                            .at(when)
                            .map(any -> partners.map(match -> matching(link.far(), match, when))
                                    .orElseGet(() -> Sql.of(
                                            "? LIMIT 0",
                                            DeltaWork.outline(link.far().columns()))))));
        }
        return (leaf, when) -> rows.getOrDefault(leaf, Delta.NONE)
                .at(when)
                .orElseGet(() -> leaf.rows().orElseThrow().rows(when, Optional.empty()));
    }

    /** The anchor's rows whose results may have changed, as they were and as they are. */
    Delta affected() {
        List<Match> matches = touching(anchor);
        var parts = new ArrayList<Delta>();
        for (int i = 0; i < matches.size(); i++) {
            Match match = matches.get(i);
            List<Match> earlier = matches.subList(0, i);
            parts.add(Delta.of(when -> Optional.of(outside(matching(anchor, match, when), earlier))));
        }
        parts.add(deltaOf(anchor).map(rows -> outside(rows, matches)));
        Delta all = Delta.sum(parts);
        // They are read once for each link, and once more for the result.
        return matches.isEmpty() ? all : Delta.of(when -> all.at(when).flatMap(work::staged));
    }

    /** The rows of a leaf that have one of the keys. */
    Sql matching(Leaf leaf, Match match, When when) {
        var columns = new TreeMap<Integer, Integer>();
        match.values().forEach((part, value) -> value.column().ifPresent(column -> columns.put(part, column)));
        Sql rows = leaf.rows().orElseThrow().rows(when, Optional.of(new Among(match.keys(), columns)));
        return match.keys().filter(leaf.of(from.filtered(leaf, rows)), leaf.star(), match.sql());
    }

    /** For each link from a leaf, its rows that lead to a change. */
    private List<Match> touching(Leaf leaf) {
        var matches = new ArrayList<Match>();
        for (Link link : links) {
            if (link.near().equals(leaf)) {
                // A row that is gone is among the changes itself, so only the present ones need to be searched.
                Stream<Sql> leading =
                        touching(link.far()).stream().map(match -> matching(link.far(), match, When.AFTER));
                Delta.union(Stream.concat(deltaOf(link.far()).all().stream(), leading)
                                .toList())
                        .flatMap(rows -> partners(rows, link.reversed()))
                        .ifPresent(matches::add);
            }
        }
        return matches;
    }

    /** The rows at a link's far end that these rows of its near end can be joined with. */
    private Optional<Match> partners(Sql rows, Link link) {
        List<Equality> equalities = link.equalities();
        var values = new TreeMap<Integer, Value>();
        equalities.forEach(equality -> values.put(values.size(), equality.other()));
        Sql keys = Sql.of(
                "SELECT ? FROM ?",
                Sql.list(equalities, equality -> equality.one().sql()),
                link.near().of(rows));
        return KeySet.of(keys, equalities.stream().map(Equality::oneType).toList(), false, work)
                .map(found -> new Match(found, values));
    }

    private Sql outside(Sql rows, List<Match> matches) {
        Sql rest = anchor.of(rows);
        for (Match match : matches) {
            rest = match.keys().notMatching(rest, match.sql());
        }
        return Sql.of("SELECT ? FROM ?", anchor.star(), rest);
    }

    private Delta deltaOf(Leaf leaf) {
        return leaf.rows().orElseThrow().delta().map(rows -> from.filtered(leaf, rows));
    }

    /** A join may keep rows that have no partner. So its condition restricts only the side that was not reached first. */
    private boolean leadsOut(Equality equality) {
        return equality.join()
                .map(join -> {
                    Leaf first =
                            reached.stream().filter(join::holds).findFirst().orElseThrow();
                    return join.left().holds(first)
                            == join.left().holds(equality.one().leaf());
                })
                .orElse(true);
    }
}
