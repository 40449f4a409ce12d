package dev.growler.cluster.task;

import dev.growler.common.Sql;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A query with all that a task needs to run it, but for its portions of the divided relations.
 *
 * @param whole the small relations, which every task reads
 * @param divided the names of each divided relation
 * @param repeatable whether it gives the same rows each time
 */
public record Parcel(
        Sql sql, Surroundings surroundings, List<Whole> whole, List<List<List<String>>> divided, boolean repeatable) {
    public record Whole(List<List<String>> names, Portion rows) {}

    public Parcel within(UnaryOperator<Sql> wrapper) {
        return new Parcel(wrapper.apply(sql), surroundings, whole, divided, repeatable);
    }

    /** Defines all that it names. */
    public Sql open(List<Portion> portions, Bench bench) {
        surroundings.enter(bench.workspace());
        whole.forEach(relation -> relation.rows().define(relation.names(), bench));
        for (int i = 0; i < portions.size(); i++) {
            portions.get(i).define(divided.get(i), bench);
        }
        surroundings.definitions().forEach(definition -> definition.make(bench.workspace()));
        return sql;
    }
}
