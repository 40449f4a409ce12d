package dev.growler.planner.incremental;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.planner.incremental.FromItem.Join;
import dev.growler.planner.incremental.FromItem.Leaf;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The FROM and the WHERE of a SELECT: whose columns its names are, and which equalities link its leaves. */
final class FromClause {
    /**
     * An expression over the columns of one leaf.
     *
     * @param column its position there, if it is just a column
     */
    record Value(Leaf leaf, Sql sql, Optional<Integer> column) {}

    /** Two values that are equal in every row that has both. It is a join's condition, or else the WHERE's. */
    record Equality(Value one, Value other, String oneType, String otherType, Optional<Join> join) {
        Equality flipped() {
            return new Equality(
                    /* one= */ other, /* other= */ one, /* oneType= */ otherType, /* otherType= */ oneType, join);
        }
    }

    private final FromItem root;
    private final List<Sql> where;
    private final Map<Leaf, List<Sql>> ownFilters = new HashMap<>();
    private final List<Equality> equalities = new ArrayList<>();
    private final DeltaWork work;

    /** The conditions of the WHERE name no alias of the select list. */
    FromClause(FromItem root, List<ParsedExpression> where, DeltaWork work) {
        this.root = root;
        this.work = work;
        this.where = where.stream().map(work.parser()::print).toList();
        joins(root).forEach(this::link);
        for (ParsedExpression condition : where) {
            value(condition, root)
                    .filter(value -> !root.mayLack(value.leaf()))
                    .ifPresent(value -> ownFilters
                            .computeIfAbsent(value.leaf(), leaf -> new ArrayList<>())
                            .add(value.sql()));
            equality(condition, root, Optional.empty());
        }
    }

    static Stream<Join> joins(FromItem item) {
        return item instanceof Join join
                ? Stream.concat(
                        Stream.of(join), Stream.of(join.left(), join.right()).flatMap(FromClause::joins))
                : Stream.empty();
    }

    FromItem root() {
        return root;
    }

    /** The leaves that have rows of their own. */
    List<Leaf> inputs() {
        return root.leaves().filter(leaf -> leaf.rows().isPresent()).toList();
    }

    List<Sql> where() {
        return where;
    }

    /** Each is there in both directions. */
    List<Equality> equalities() {
        return equalities;
    }

    /** Some rows of a leaf, without those that the WHERE would refuse whatever they are joined to. */
    Sql filtered(Leaf leaf, Sql rows) {
        List<Sql> filters = ownFilters.get(leaf);
        return filters == null ? rows : Sql.of("FROM ? WHERE ?", leaf.of(rows), Sql.join(" AND ", filters));
    }

    /** What follows FROM, with leaves that read nothing. */
    Sql outline() {
        return root.sql(leaf -> DeltaWork.outline(leaf.columns()), Join::type);
    }

    /** The expression as a value of one leaf, if it is one. */
    Optional<Value> value(ParsedExpression expression) {
        return value(expression, root);
    }

    private Optional<Value> value(ParsedExpression expression, FromItem scope) {
        if (expression.has(
                ParsedExpression.class,
                part -> part.is(ExpressionKind.SUBQUERY)
                        || part.is(ExpressionKind.STAR)
                        || part.is(ExpressionKind.POSITIONAL_REFERENCE)
                        || (part.name().size() > 1
                                && scope.visible()
                                        .anyMatch(leaf -> Names.match(
                                                        leaf.alias(),
                                                        part.name().get(0))
                                                || leaf.position(part.name().get(0))
                                                        .isPresent())))) {
            return Optional.empty();
        }
        List<Optional<Leaf>> owners = expression
                .all(ParsedExpression.class)
                .map(ParsedExpression::column)
                .filter(name -> !name.isEmpty())
                .map(name -> qualifier(name, scope).or(() -> scope.owner(name.get(0))))
                .distinct()
                .toList();
        if (owners.size() != 1) {
            return Optional.empty();
        }
        List<String> name = expression.column();
        return owners.get(0)
                .filter(leaf -> leaf.rows().isPresent())
                .map(leaf -> name.size() == 1
                                || (name.size() == 2 && qualifier(name, scope).isPresent())
                        ? column(leaf, expression.columnName())
                        : new Value(leaf, work.parser().print(expression), Optional.empty()));
    }

    private static Optional<Leaf> qualifier(List<String> name, FromItem scope) {
        return scope.visible()
                .filter(leaf -> name.size() > 1
                        && Names.match(leaf.alias(), name.get(0))
                        && leaf.position(name.get(1)).isPresent())
                .findFirst();
    }

    private static Value column(Leaf leaf, String name) {
        return new Value(leaf, Sql.name(List.of(leaf.alias(), name)), leaf.position(name));
    }

    private void link(Join join) {
        for (String name : join.using()) {
            join.left()
                    .owner(name)
                    .ifPresent(left -> join.right()
                            .owner(name)
                            .ifPresent(right -> add(column(left, name), column(right, name), Optional.of(join))));
        }
        // The condition of a semi join or an anti join sees both sides too.
        var sides = new Join(join.left(), join.right(), "INNER", List.of(), List.of(), Sql.EMPTY);
        join.conjuncts().forEach(condition -> equality(condition, sides, Optional.of(join)));
    }

    private void equality(ParsedExpression condition, FromItem scope, Optional<Join> join) {
        if (condition.is(ExpressionKind.COMPARE_EQUAL)) {
            value(condition.left(), scope)
                    .ifPresent(one -> value(condition.right(), scope)
                            .filter(other -> isStrict(one, scope) && isStrict(other, scope))
                            .ifPresent(other -> add(one, other, join)));
        }
    }

    /** Whether no row that lacks the value's leaf can have a value. An expression such as coalesce could give it one. */
    private static boolean isStrict(Value value, FromItem scope) {
        return value.column().isPresent() || !scope.mayLack(value.leaf());
    }

    private void add(Value one, Value other, Optional<Join> join) {
        boolean isAcross = join.map(
                        both -> both.left().holds(one.leaf()) != both.left().holds(other.leaf()))
                .orElse(!one.leaf().equals(other.leaf()));
        if (isAcross && one.leaf().rows().isPresent() && other.leaf().rows().isPresent()) {
            var equality = new Equality(one, other, typeOf(one), typeOf(other), join);
            if (KeyRanges.areAlike(equality.oneType(), equality.otherType())) {
                equalities.addAll(List.of(equality, equality.flipped()));
            }
        }
    }

    private String typeOf(Value value) {
        Leaf leaf = value.leaf();
        return value.column()
                .map(leaf.columns()::get)
                .orElseGet(() -> work.describe(
                                Sql.of("SELECT ? FROM ?", value.sql(), leaf.of(DeltaWork.outline(leaf.columns()))))
                        .get(0))
                .type();
    }
}
