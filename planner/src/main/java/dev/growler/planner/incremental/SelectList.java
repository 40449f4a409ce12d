package dev.growler.planner.incremental;

import dev.growler.common.Names;
import dev.growler.planner.incremental.FromItem.Leaf;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.QueryNode;
import dev.growler.planner.tree.TreeNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a SELECT computes from its joined rows: what its names stand for, and the key within which rows depend on one another. */
final class SelectList {
    private static final Set<String> UNNESTING =
            Set.of("unnest", "unlist", "generate_subscripts", "regexp_split_to_table");

    private final QueryNode select;
    private final FromItem from;

    SelectList(QueryNode select, FromItem from) {
        this.select = select;
        this.from = from;
    }

    /** The parts of an expression, but for those of its subqueries. */
    static Stream<ParsedExpression> parts(TreeNode node) {
        return node.walk(part -> !(part instanceof QueryNode))
                .filter(ParsedExpression.class::isInstance)
                .map(ParsedExpression.class::cast);
    }

    static boolean isAggregate(ParsedExpression call) {
        return !call.isWindow() && Aggregates.has(call.function());
    }

    static boolean unnests(TreeNode tree) {
        return tree.calls(UNNESTING);
    }

    List<ParsedExpression> aggregates() {
        return select.afterGrouping().stream()
                .flatMap(SelectList::parts)
                .filter(SelectList::isAggregate)
                .toList();
    }

    /** Whether a subquery may have an aggregate of just this SELECT's columns, which SQL computes over this SELECT's rows. */
    boolean aggregatesInSubquery() {
        return select.afterGrouping().stream()
                .flatMap(SelectList::parts)
                .filter(part -> part.is(ExpressionKind.SUBQUERY))
                .flatMap(subquery -> subquery.all(ParsedExpression.class))
                .filter(SelectList::isAggregate)
                .map(call -> parts(call)
                        .map(ParsedExpression::column)
                        .filter(name -> !name.isEmpty())
                        .toList())
                .anyMatch(names -> !names.isEmpty()
                        && names.stream()
                                .allMatch(name -> from.hasColumn(name.get(0))
                                        || from.visible().anyMatch(leaf -> Names.match(leaf.alias(), name.get(0)))));
    }

    List<ParsedExpression> windows() {
        return select.afterGrouping().stream()
                .flatMap(SelectList::parts)
                .filter(ParsedExpression::isWindow)
                .toList();
    }

    boolean isGrouped() {
        return select.groupsByAll()
                || select.groupingSets() > 0
                || select.having().isPresent()
                || !aggregates().isEmpty();
    }

    /** The expressions that are equal in any two joined rows of which one row is computed. Empty if each stands by itself. */
    Optional<List<ParsedExpression>> key() {
        var keys = new ArrayList<List<ParsedExpression>>();
        if (isGrouped()) {
            keys.add(groupKey());
        }
        windows().forEach(window -> keys.add(unambiguous(window.partitions().stream())));
        if (!select.distinctOn().isEmpty()) {
            keys.add(unambiguous(select.distinctOn().stream().flatMap(term -> byPosition(term).stream())));
        }
        return keys.stream()
                .findFirst()
                .map(first -> first.stream()
                        .filter(part ->
                                keys.stream().allMatch(key -> key.stream().anyMatch(other -> areSame(part, other))))
                        .toList());
    }

    /** Expressions that are all equal only in rows that cannot be told apart, as the windows see them. */
    List<ParsedExpression> rowIdentity() {
        if (!isGrouped()) {
            return from.visible()
                    .flatMap(leaf -> leaf.columns().stream()
                            .map(column -> ParsedExpression.ofColumn(List.of(leaf.alias(), column.name()))))
                    .toList();
        }
        if (select.groupingSets() > 1 || hasStar()) {
            throw new NotIncremental("the ties of a window over its groups cannot be broken");
        }
        return groupKey();
    }

    /** For each result column, its expression over a joined row, if it has one that is known. The names are as DuckDB gives them. */
    List<Optional<ParsedExpression>> outputs(List<String> names) {
        List<ParsedExpression> items = select.selectList();
        boolean isPositional = !hasStar() && items.size() == names.size();
        return IntStream.range(0, names.size())
                .mapToObj(i -> (isPositional ? Optional.of(items.get(i)) : named(names.get(i), names))
                        .map(this::resolved)
                        .filter(SelectList::isRowwise))
                .toList();
    }

    /** The expression, with each alias of the select list replaced by what it stands for. */
    ParsedExpression resolved(ParsedExpression expression) {
        return (ParsedExpression) resolved(expression, select.selectList());
    }

    /** Whether two expressions are the same, however they qualify their columns. */
    boolean areSame(ParsedExpression one, ParsedExpression other) {
        return qualified(one).isSameAs(qualified(other));
    }

    private TreeNode qualified(TreeNode node) {
        if (node instanceof ParsedExpression part && part.column().size() == 1) {
            return from.owner(part.columnName())
                    .map(leaf -> ParsedExpression.ofColumn(List.of(leaf.alias(), part.columnName())))
                    .orElse(part);
        }
        return isScope(node) ? node : node.map(this::qualified);
    }

    private TreeNode resolved(TreeNode node, List<ParsedExpression> items) {
        if (node instanceof ParsedExpression part && part.column().size() == 1 && !from.hasColumn(part.columnName())) {
            List<ParsedExpression> named = items.stream()
                    .filter(item -> Names.match(item.alias(), part.columnName()))
                    .toList();
            return named.size() != 1
                    ? part
                    : resolved(
                            named.get(0).withAlias(""),
                            items.stream().filter(item -> !named.contains(item)).toList());
        }
        return isScope(node) ? node : node.map(member -> resolved(member, items));
    }

    /** Whether names within it may be its own. */
    private static boolean isScope(TreeNode node) {
        return node instanceof QueryNode
                || (node instanceof ParsedExpression part
                        && !part.lambdaParameters().isEmpty());
    }

    private List<ParsedExpression> groupKey() {
        Stream<ParsedExpression> terms = select.groupsByAll()
                ? select.selectList().stream()
                : select.commonGroupBy().stream().flatMap(term -> byPosition(term).stream());
        return terms.map(this::resolved).filter(SelectList::isRowwise).toList();
    }

    /** Leaves out the terms with a name that is both a column and the alias of something else. A key with fewer parts is still right. */
    private List<ParsedExpression> unambiguous(Stream<ParsedExpression> terms) {
        return terms.filter(term -> parts(term)
                        .filter(part -> part.column().size() == 1 && from.hasColumn(part.columnName()))
                        .noneMatch(name -> select.selectList().stream()
                                .anyMatch(
                                        item -> Names.match(item.alias(), name.columnName()) && !areSame(item, name))))
                .map(this::resolved)
                .filter(SelectList::isRowwise)
                .toList();
    }

    private Optional<ParsedExpression> byPosition(ParsedExpression term) {
        return term.integer() == 0
                ? Optional.of(term)
                : hasStar() || select.selectList().stream().anyMatch(SelectList::unnests)
                        ? Optional.empty()
                        : Optional.of(select.selectList().get(term.integer() - 1));
    }

    private Optional<ParsedExpression> named(String name, List<String> names) {
        List<ParsedExpression> items = select.selectList();
        if (Collections.frequency(Names.fold(names), Names.fold(name)) > 1) {
            return Optional.empty();
        }
        boolean comesOfStar = items.stream()
                .allMatch(item -> !unnests(item)
                        && (item.isPlainStar()
                                ? item.starQualifier().isEmpty()
                                        || from.visible()
                                                .anyMatch(leaf -> Names.match(leaf.alias(), item.starQualifier()))
                                : parts(item).noneMatch(part -> part.is(ExpressionKind.STAR))
                                        && !(item.alias().isEmpty()
                                                && item.column().isEmpty())));
        List<Leaf> holders =
                from.visible().filter(leaf -> leaf.position(name).isPresent()).toList();
        return items.stream()
                .filter(item -> Names.match(item.alias().isEmpty() ? item.columnName() : item.alias(), name))
                .findFirst()
                .or(() -> comesOfStar && holders.size() == 1
                        ? Optional.of(
                                ParsedExpression.ofColumn(List.of(holders.get(0).alias(), name)))
                        : Optional.empty());
    }

    private boolean hasStar() {
        return select.selectList().stream()
                .flatMap(item -> item.walk(
                        part -> !(part instanceof QueryNode) && !part.function().equals("count")))
                .anyMatch(part -> part instanceof ParsedExpression expression && expression.is(ExpressionKind.STAR));
    }

    /** Whether it is one value, which depends on one joined row. */
    private static boolean isRowwise(ParsedExpression expression) {
        return !unnests(expression)
                && parts(expression).anyMatch(part -> !part.column().isEmpty())
                && parts(expression)
                        .noneMatch(part -> isAggregate(part)
                                || part.isWindow()
                                || part.is(ExpressionKind.STAR)
                                || part.isGrouping());
    }
}
