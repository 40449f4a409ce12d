package dev.growler.cluster.route;

import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.task.ConnectionState;
import dev.growler.cluster.task.InputSplit;
import dev.growler.cluster.task.ShuffleSchema;
import dev.growler.cluster.task.TaskQuery;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sizes;
import dev.growler.common.Sql;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.TaskDatabase;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.Source;
import dev.growler.planner.split.IndivisibleQuery;
import dev.growler.planner.split.QueryPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Packs a query for tasks, once a rehearsal has shown that they will take it to mean what the driver does. */
final class TaskQueryBuilder {
    private final Workspace workspace;
    private final Stages stages;

    TaskQueryBuilder(Workspace workspace, Stages stages) {
        this.workspace = workspace;
        this.stages = stages;
    }

    /** For tasks that run only SQL of our own. */
    ConnectionState connectionState() {
        return ConnectionCopy.of(workspace.duck());
    }

    /**
     * Nothing is copied until the task query is asked for, which EXPLAIN does not do.
     *
     * @param portioned the relations of which each task is given its own split
     */
    Supplier<TaskQuery> pack(PlanInputs reading, List<? extends QueryInput> portioned) {
        Set<String> markers = portioned.stream().map(QueryInput::marker).collect(Collectors.toSet());
        List<QueryInput> whole = reading.read().stream()
                .filter(queryInput -> !markers.contains(queryInput.marker()))
                .toList();
        whole.forEach(this::checkBroadcast);
        ConnectionState bare = connectionState();
        var definitions = new ArrayList<>(
                ConnectionCopy.variables(workspace.duck(), QueryInputs.textOf(reading.query(), reading.definitions())));
        definitions.addAll(reading.definitions());
        var connectionState = new ConnectionState(bare.settings(), bare.schema(), definitions);
        rehearse(reading, connectionState);
        return () -> new TaskQuery(
                reading.query(),
                connectionState,
                Stream.concat(
                                whole.stream()
                                        .map(queryInput -> new TaskQuery.Whole(queryInput.names(), all(queryInput))),
                                reading.unread().stream()
                                        .filter(queryInput -> !markers.contains(queryInput.marker()))
                                        .map(queryInput ->
                                                new TaskQuery.Whole(queryInput.names(), queryInput.nothing())))
                        .toList(),
                portioned.stream().map(QueryInput::names).toList(),
                !reading.plan().drawsRandomValues());
    }

    static ShuffleSchema exact(ShuffleSchema shuffleSchema) {
        shuffleSchema.inexactType().ifPresent(type -> {
            throw new IndivisibleQuery("values of the type %s cannot be sent between tasks".formatted(type));
        });
        return shuffleSchema;
    }

    private void checkBroadcast(QueryInput queryInput) {
        if (queryInput instanceof QueryInput.Computed computed && !(computed.source() instanceof Source.Nothing)) {
            throw new IndivisibleQuery("only the driver can compute what it needs of " + queryInput.label());
        } else if (queryInput.bytes() > stages.settings().broadcastBytes()
                || queryInput instanceof QueryInput.Away
                || queryInput instanceof QueryInput.Files) {
            throw new IndivisibleQuery("every task would need all %s of %s, which is over cluster.broadcast_size"
                    .formatted(Sizes.print(queryInput.bytes()), queryInput.label()));
        } else if (queryInput instanceof QueryInput.Home table) {
            exact(table.shuffleSchema());
        }
    }

    private InputSplit all(QueryInput queryInput) {
        if (queryInput instanceof QueryInput.Table table) {
            return new InputSplit.OfTable(table.scan(), 0, table.used());
        }
        return queryInput instanceof QueryInput.Home table
                ? stages.copy(
                        table.shuffleSchema(),
                        Sql.of("FROM ?", Sql.name(table.names().get(0))))
                : queryInput.nothing();
    }

    private static void rehearse(PlanInputs reading, ConnectionState connectionState) {
        Optional<QueryPlan> plan;
        try (var taskDatabase = new TaskDatabase()) {
            Workspace stage = taskDatabase.workspace();
            connectionState.enter(stage);
            reading.all().forEach(queryInput -> queryInput.defineStandIn(stage));
            connectionState.definitions().forEach(definition -> definition.make(stage));
            plan = new DuckState(stage.duck(), 0).prunedPlan(reading.query());
        } catch (GrowlerException e) {
            plan = Optional.empty();
        }
        if (plan.filter(reading.plan()::isSameAs).isEmpty()) {
            throw new IndivisibleQuery("it uses something of this connection that tasks cannot be given");
        }
    }
}
