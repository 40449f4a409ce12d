package dev.growler.cluster.route;

import dev.growler.cluster.task.ConnectionState;
import dev.growler.common.Sql;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.split.IndivisibleQuery;
import dev.growler.planner.split.QueryPlan;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a query reads, and how.
 *
 * @param read the relations in its plan, in order
 * @param unread those that it only needs to be there
 * @param definitions the views, macros and types that it may use
 */
public record PlanInputs(
        Sql query,
        QueryPlan plan,
        List<QueryInput> read,
        List<QueryInput> unread,
        List<ConnectionState.Definition> definitions) {
    /** The query over some views, of which those that it does not read have no files. */
    public Read asRead(List<Read.View> views) {
        Set<List<String>> names = unread.stream()
                .flatMap(queryInput -> queryInput.names().stream())
                .collect(Collectors.toSet());
        return new Read(
                query,
                views.stream()
                        .map(view -> names.contains(view.name()) && view.source() instanceof Scan scan
                                ? new Read.View(view.name(), scan.with(List.of()))
                                : view)
                        .toList());
    }

    /** The rows that the statement changes. */
    Optional<QueryInput.Table> target() {
        return all().flatMap(queryInput -> queryInput instanceof QueryInput.Table table
                                && table.scan().addressed()
                        ? Stream.of(table)
                        : Stream.empty())
                .findFirst();
    }

    QueryInput.Staged staged(String table) {
        return (QueryInput.Staged)
                all().filter(queryInput -> queryInput.marker().equals(table))
                        .findFirst()
                        .orElseThrow(() -> new IndivisibleQuery("it does not read its source"));
    }

    Stream<QueryInput> all() {
        return Stream.concat(read.stream(), unread.stream());
    }
}
