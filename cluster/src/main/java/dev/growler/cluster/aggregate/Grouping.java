package dev.growler.cluster.aggregate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.cluster.route.IndivisibleQuery;
import dev.growler.cluster.route.QueryPlan;
import dev.growler.common.Names;
import dev.growler.common.Sql;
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
    private record Group(JsonNode expression, Sql column) {}

    private final JsonNode select;
    private final Set<String> columns;
    private final List<Group> groups = new ArrayList<>();

    /** @param columns the folded names of those of its FROM */
    Grouping(JsonNode select, Set<String> columns, FunctionKinds functions, PartialTable table) {
        this.select = select;
        this.columns = columns;
        boolean isByAll = select.path("aggregate_handling").asText().equals("FORCE_AGGREGATES");
        Stream<JsonNode> written = isByAll
                ? items().filter(item -> !functions.hasAggregate(item) && usesColumn(item))
                : select.path("group_expressions").valueStream().map(this::resolved);
        var expressions = new ArrayList<JsonNode>();
        written.filter(group -> expressions.stream().noneMatch(other -> SqlTrees.isSame(group, other)))
                .forEachOrdered(expressions::add);
        for (JsonNode group : expressions) {
            groups.add(new Group(group, table.group(group, ownName(group, expressions))));
        }
        if (select.path("group_sets").size() > 1
                && expressions.stream().map(SqlTrees::unqualified).distinct().count() < expressions.size()) {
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
    Optional<Sql> columnFor(JsonNode expression) {
        List<String> name = SqlTrees.columnOf(expression);
        if (name.size() == 1 || SqlTrees.classOf(expression).equals("CONSTANT")) {
            return Optional.empty();
        }
        boolean isOfTable = name.size() == 2
                && !columns.contains(Names.fold(name.get(0)))
                && aliased(name.get(0)).isEmpty();
        return find(group -> SqlTrees.isSame(group, expression))
                .or(() -> find(group ->
                        isOfTable && Names.fold(SqlTrees.columnOf(group)).equals(List.of(Names.fold(name.get(1))))));
    }

    private Optional<Sql> find(Predicate<JsonNode> test) {
        return groups.stream()
                .filter(group -> test.test(group.expression()))
                .map(Group::column)
                .findFirst();
    }

    /** The folded names outside both the aggregates and the groups. An ORDER BY term that is only a name means the alias. */
    private Stream<String> looseNames(FunctionKinds functions) {
        Stream<JsonNode> sorted = select.path("modifiers")
                .valueStream()
                .flatMap(modifier -> Stream.concat(
                        modifier.path("orders").valueStream().map(order -> order.path("expression")),
                        modifier.path("distinct_on_targets").valueStream()))
                .filter(term -> SqlTrees.columnOf(term).size() != 1);
        return Stream.concat(Stream.of("select_list", "having", "qualify").map(select::path), sorted)
                .flatMap(clause -> SqlTrees.partsOf(
                        clause,
                        part -> functions.isAggregate(part)
                                || find(group -> SqlTrees.isSame(group, part)).isPresent()))
                .flatMap(part -> SqlTrees.columnOf(part).stream().limit(1))
                .map(Names::fold);
    }

    private static boolean mentions(JsonNode expression, String name) {
        return QueryPlan.objects(expression)
                .anyMatch(part -> Names.fold(SqlTrees.columnOf(part)).contains(name));
    }

    private JsonNode resolved(JsonNode group) {
        List<String> name = SqlTrees.columnOf(group);
        if (group.path("literal").path("kind").asText().equals("INTEGER")) {
            return select.path("select_list")
                    .path(group.path("literal").path("text").asInt() - 1);
        }
        return name.size() == 1 && !columns.contains(Names.fold(name.get(0)))
                ? aliased(name.get(0)).orElse(group)
                : group;
    }

    private Optional<String> ownName(JsonNode group, List<JsonNode> all) {
        Optional<String> name = lastName(group);
        if (name.isEmpty() || SqlTrees.columnOf(group).size() == 1) {
            return name;
        }
        if (aliased(name.get()).filter(item -> !SqlTrees.isSame(item, group)).isPresent()) {
            throw new IndivisibleQuery("%s is the name of both a group and another column".formatted(name.get()));
        }
        return name.filter(own -> all.stream()
                        .flatMap(other -> lastName(other).stream())
                        .filter(other -> Names.match(other, own))
                        .count()
                == 1);
    }

    private static Optional<String> lastName(JsonNode expression) {
        return SqlTrees.columnOf(expression).stream().reduce((first, second) -> second);
    }

    /** A bare name may also be an alias, or a function such as current_date. */
    private boolean usesColumn(JsonNode item) {
        return SqlTrees.partsOf(item, part -> false)
                .map(SqlTrees::columnOf)
                .anyMatch(name -> name.size() > 1 || (name.size() == 1 && columns.contains(Names.fold(name.get(0)))));
    }

    /** The last one wins, as in DuckDB. */
    private Optional<JsonNode> aliased(String name) {
        return items().filter(item -> Names.match(item.path("alias").asText(), name))
                .reduce((first, second) -> second);
    }

    private Stream<JsonNode> items() {
        return select.path("select_list").valueStream();
    }
}
