package dev.growler.executor.cluster.aggregate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.executor.cluster.route.QueryPlan;
import dev.growler.executor.cluster.route.Undividable;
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
    Grouping(JsonNode select, Set<String> columns, Functions functions, PartialTable table) {
        this.select = select;
        this.columns = columns;
        Stream<JsonNode> written = select.path("aggregate_handling").asText().equals("FORCE_AGGREGATES")
                ? items().filter(item -> !functions.hasAggregate(item) && usesColumn(item))
                : select.path("group_expressions").valueStream().map(this::resolved);
        var expressions = new ArrayList<JsonNode>();
        written.filter(group -> expressions.stream().noneMatch(other -> SqlTrees.isSame(group, other)))
                .forEachOrdered(expressions::add);
        for (JsonNode group : expressions) {
            groups.add(new Group(group, table.group(group, ownName(group, expressions))));
        }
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
            throw new Undividable("%s is the name of both a group and another column".formatted(name.get()));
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
        return QueryPlan.objects(item)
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
