package dev.growler.cluster.task;

import dev.growler.common.Sql;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A query with all that a task needs to run it, but for its splits of the divided relations.
 *
 * @param whole the small relations, which every task reads
 * @param divided the names of each divided relation
 * @param repeatable whether it gives the same rows each time
 */
public record TaskQuery(
        Sql sql,
        ConnectionState connectionState,
        List<Whole> whole,
        List<List<List<String>>> divided,
        boolean repeatable) {
    public record Whole(List<List<String>> names, InputSplit rows) {}

    public TaskQuery within(UnaryOperator<Sql> wrapper) {
        return new TaskQuery(wrapper.apply(sql), connectionState, whole, divided, repeatable);
    }

    /** Defines all that it names. */
    public Sql open(List<InputSplit> inputSplits, TaskContext taskContext) {
        connectionState.enter(taskContext.workspace());
        whole.forEach(relation -> relation.rows().define(relation.names(), taskContext));
        for (int i = 0; i < inputSplits.size(); i++) {
            inputSplits.get(i).define(divided.get(i), taskContext);
        }
        connectionState.definitions().forEach(definition -> definition.make(taskContext.workspace()));
        return sql;
    }
}
