package dev.growler.cluster.aggregate;

import dev.growler.cluster.route.DividedQuery;
import dev.growler.cluster.route.QueryInput;
import dev.growler.cluster.route.QueryInputs;
import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.task.ShuffleSchema;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.Read;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A query whose large tables are read only by partial aggregates.
 *
 * @param rest what the driver runs once it has their results
 * @param needed the relations that the rest reads
 */
public record Aggregation(List<Partial> partials, Read rest, List<QueryInput> needed) {
    /** The table is an empty one of the driver's, which the tasks' results replace. */
    public record Partial(String table, ShuffleSchema shuffleSchema, DividedQuery dividedQuery) {
        /** An aggregate's state arrives as text, and its type has no name to cast to. */
        private Sql typed(Sql rows) {
            return Sql.of(
                    "SELECT ? FROM (?) AS sent LEFT JOIN temp.main.? AS wanted ON false",
                    Sql.list(shuffleSchema.columns(), column -> {
                        Sql name = Sql.name(column.name());
                        return Sql.of("cast_to_type(sent.?, wanted.?) AS ?", name, name, name);
                    }),
                    rows,
                    Sql.name(table));
        }
    }

    public List<String> places() {
        var places = new ArrayList<String>();
        for (Partial partial : partials) {
            places.addAll(partial.dividedQuery().places());
            places.add("On the cluster: aggregate each task's rows");
        }
        places.add("On the driver: combine the partial aggregates, and run the rest of the query");
        return places;
    }

    /** Gives the rest. */
    public Read run(Stages stages, QueryInputs queryInputs, Workspace workspace) {
        for (Partial partial : partials) {
            Sql rows = stages.fetch(
                    partial.shuffleSchema(), partial.dividedQuery().send(partial.shuffleSchema(), Optional.empty()));
            workspace.stage(partial.table(), partial.typed(rows));
        }
        needed.forEach(queryInputs::bringHome);
        return rest;
    }
}
