package dev.growler.cluster.aggregate;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.planner.split.IndivisibleQuery;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.QueryNode;
import dev.growler.planner.tree.TreeNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a SELECT groups by. A column keeps its name in the partial table, so that DuckDB still chooses between it and an
 * alias as it did.
 */
final class Grouping {
    private record Group(ParsedExpression expression, Sql column) {}

    private final QueryNode select;
    private final Set<String> columns;
    private final List<Group> groups = new ArrayList<>();

    /** @param columns the folded names of those of its FROM */
    Grouping(QueryNode select, Set<String> columns, FunctionKinds functions, PartialTable table) {
        this.select = select;
        this.columns = columns;
        boolean isByAll = select.groupsByAll();
        Stream<ParsedExpression> written = isByAll
                ? select.selectList().stream().filter(item -> !functions.hasAggregate(item) && usesColumn(item))
                : select.groupBy().stream().map(this::resolved);
        List<ParsedExpression> expressions = distinct(written);
        for (ParsedExpression group : expressions) {
            groups.add(new Group(group, table.group(group, ownName(group, expressions))));
        }
        if (select.groupingSets() > 1
                && distinct(expressions.stream().map(ParsedExpression::unqualified))
                                .size()
                        < expressions.size()) {
            throw new IndivisibleQuery("its grouping sets may spell one column in two ways");
        }
        // The partial table lacks such a column, so the alias would take its place.
        looseNames(functions)
                .filter(name -> columns.contains(name) && aliased(name).isPresent())
                .filter(name -> isByAll || expressions.stream().anyMatch(group -> mentions(group, name)))
                .findFirst()
                .ifPresent(name -> {
                    throw new IndivisibleQuery("%s may mean a column or an alias".formatted(name));
                });
    }

    /** The column of the partial table that takes the place of an expression. Bare names and constants need none. */
    Optional<Sql> columnFor(ParsedExpression expression) {
        List<String> name = expression.column();
        if (name.size() == 1 || expression.is(ExpressionKind.VALUE_CONSTANT)) {
            return Optional.empty();
        }
        boolean isOfTable = name.size() == 2
                && !columns.contains(Names.fold(name.get(0)))
                && aliased(name.get(0)).isEmpty();
        return find(group -> group.isSameAs(expression))
                .or(() -> find(
                        group -> isOfTable && Names.fold(group.column()).equals(List.of(Names.fold(name.get(1))))));
    }

    private Optional<Sql> find(Predicate<ParsedExpression> test) {
        return groups.stream()
                .filter(group -> test.test(group.expression()))
                .map(Group::column)
                .findFirst();
    }

    /** The folded names outside both the aggregates and the groups. An ORDER BY term that is only a name means the alias. */
    private Stream<String> looseNames(FunctionKinds functions) {
        return Stream.of(
                        select.selectList().stream(),
                        Stream.of(select.having(), select.qualify()),
                        select.sortTerms().stream().filter(term -> term.column().size() != 1))
                .flatMap(terms -> terms)
                .flatMap(term -> columnsIn(
                        term,
                        part -> functions.isAggregate(part)
                                || find(part::isSameAs).isPresent()))
                .map(name -> Names.fold(name.get(0)));
    }

    /** The names of the columns in an expression, outside its subqueries and the parts that pass the test. */
    private static Stream<List<String>> columnsIn(ParsedExpression expression, Predicate<TreeNode> isLeftOut) {
        return expression
                .walk(part -> !(part instanceof QueryNode) && !isLeftOut.test(part))
                .map(part -> part instanceof ParsedExpression column ? column.column() : List.<String>of())
                .filter(name -> !name.isEmpty());
    }

    private static List<ParsedExpression> distinct(Stream<ParsedExpression> expressions) {
        var distinct = new ArrayList<ParsedExpression>();
        expressions
                .filter(expression -> distinct.stream().noneMatch(expression::isSameAs))
                .forEachOrdered(distinct::add);
        return distinct;
    }

    private static boolean mentions(ParsedExpression expression, String name) {
        return expression.has(
                ParsedExpression.class, part -> Names.fold(part.column()).contains(name));
    }

    private ParsedExpression resolved(ParsedExpression group) {
        List<String> name = group.column();
        if (group.integer() > 0) {
            return select.selectList().stream()
                    .skip(group.integer() - 1)
                    .findFirst()
                    .orElseThrow(
                            () -> new IndivisibleQuery("it groups by the number of a column that is not written out"));
        }
        return name.size() == 1 && !columns.contains(Names.fold(name.get(0)))
                ? aliased(name.get(0)).orElse(group)
                : group;
    }

    private Optional<String> ownName(ParsedExpression group, List<ParsedExpression> all) {
        Optional<String> name = lastName(group);
        if (name.isEmpty() || group.column().size() == 1) {
            return name;
        }
        if (aliased(name.get()).filter(item -> !item.isSameAs(group)).isPresent()) {
            throw new IndivisibleQuery("%s is the name of both a group and another column".formatted(name.get()));
        }
        return name.filter(own -> all.stream()
                        .flatMap(other -> lastName(other).stream())
                        .filter(other -> Names.match(other, own))
                        .count()
                == 1);
    }

    private static Optional<String> lastName(ParsedExpression expression) {
        return expression.column().stream().reduce((first, second) -> second);
    }

    /** A bare name may also be an alias, or a function such as current_date. */
    private boolean usesColumn(ParsedExpression item) {
        return columnsIn(item, part -> false)
                .anyMatch(name -> name.size() > 1 || columns.contains(Names.fold(name.get(0))));
    }

    /** The last one wins, as in DuckDB. */
    private Optional<ParsedExpression> aliased(String name) {
        return select.selectList().stream()
                .filter(item -> Names.match(item.alias(), name))
                .reduce((first, second) -> second);
    }
}
