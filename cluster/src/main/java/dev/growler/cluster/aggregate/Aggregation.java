package dev.growler.cluster.aggregate;

import dev.growler.cluster.route.QueryInput;
import dev.growler.cluster.task.ShuffleSchema;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.Read;
import java.util.List;
import java.util.function.BiFunction;

/**
 * A query whose large tables are read only by partial aggregates.
 *
 * @param <Q> a way to compute the rows of one of those
 * @param rest what the driver runs once it has their results
 * @param needed the relations that the rest reads
 */
public record Aggregation<Q>(List<Partial<Q>> partials, Read rest, List<QueryInput> needed) {
    /** The table is an empty one of the driver's, which the tasks' results replace. */
    public record Partial<Q>(String table, ShuffleSchema shuffleSchema, Q query) {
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

    /** Gives the rest. The function runs a partial aggregate, and gives a query for its rows. */
    public Read run(BiFunction<Q, ShuffleSchema, Sql> gather, Workspace workspace) {
        for (Partial<Q> partial : partials) {
            workspace.stage(partial.table(), partial.typed(gather.apply(partial.query(), partial.shuffleSchema())));
        }
        return rest;
    }
}
