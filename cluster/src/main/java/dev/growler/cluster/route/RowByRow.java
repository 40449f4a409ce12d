package dev.growler.cluster.route;

import dev.growler.cluster.stage.ShuffleOutput;
import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.stage.Tasks;
import dev.growler.cluster.task.InputSplit;
import dev.growler.cluster.task.ShuffleSchema;
import dev.growler.cluster.task.TaskQuery;
import dev.growler.common.Sizes;
import dev.growler.common.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Each task runs the query over a split of one relation, and the whole of the small ones. */
final class RowByRow implements DividedQuery {
    private final PlanInputs reading;
    private final List<QueryInput.Dividable> divided;
    private final Supplier<TaskQuery> taskQuery;
    private final Stages stages;

    /** The query must have been proved to work so. */
    RowByRow(PlanInputs reading, List<QueryInput.Dividable> divided, Supplier<TaskQuery> taskQuery, Stages stages) {
        this.reading = reading;
        this.divided = divided;
        this.taskQuery = taskQuery;
        this.stages = stages;
    }

    /** Has each task put its rows through a query of our own. */
    RowByRow within(UnaryOperator<Sql> wrapper) {
        return new RowByRow(reading, divided, () -> taskQuery.get().within(wrapper), stages);
    }

    @Override
    public List<String> places() {
        var places = new ArrayList<String>();
        divided.forEach(queryInput -> places.add("On the cluster: read %s (%s) in %s"
                .formatted(
                        queryInput.label(), Sizes.print(queryInput.bytes()), DividedQuery.count(tasks(queryInput)))));
        Set<String> markers = divided.stream().map(QueryInput::marker).collect(Collectors.toSet());
        reading.read().stream()
                .filter(queryInput -> !markers.contains(queryInput.marker()))
                .forEach(queryInput -> places.add(
                        "Broadcast: %s (%s)".formatted(queryInput.label(), Sizes.print(queryInput.bytes()))));
        return places;
    }

    @Override
    public int tasks() {
        return divided.stream().mapToInt(this::tasks).sum();
    }

    @Override
    public List<ShuffleOutput> send(ShuffleSchema shuffleSchema, Optional<Sql> bucket) {
        TaskQuery packed = taskQuery.get();
        var sent = new ArrayList<ShuffleOutput>();
        for (QueryInput.Dividable queryInput : divided) {
            for (Tasks<InputSplit> tasks : queryInput.divide(stages.settings().taskBytes())) {
                Tasks<List<InputSplit>> inputSplits = tasks.map(inputSplit -> divided.stream()
                        .map(other -> other.marker().equals(queryInput.marker()) ? inputSplit : other.nothing())
                        .toList());
                sent.addAll(
                        SendRows.run("Read " + queryInput.label(), packed, inputSplits, shuffleSchema, bucket, stages));
            }
        }
        return sent;
    }

    private int tasks(QueryInput.Dividable queryInput) {
        return queryInput.divide(stages.settings().taskBytes()).stream()
                .mapToInt(tasks -> tasks.items().size())
                .sum();
    }
}
