package dev.growler.executor.cluster.aggregate;

import dev.growler.common.Sql;
import dev.growler.executor.cluster.route.Feed;
import dev.growler.executor.cluster.route.Feeds;
import dev.growler.executor.cluster.route.Shipment;
import dev.growler.executor.cluster.stage.Stages;
import dev.growler.executor.cluster.task.Cargo;
import dev.growler.executor.duck.Duck;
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
public record Aggregation(List<Partial> partials, Read rest, List<Feed> needed) {
    /** The table is an empty one of the driver's, for the tasks' results. */
    public record Partial(String table, Cargo cargo, Shipment shipment) {}

    public List<String> places() {
        var places = new ArrayList<String>();
        for (Partial partial : partials) {
            places.addAll(partial.shipment().places());
            places.add("On the cluster: aggregate each task's rows");
        }
        places.add("On the driver: combine the partial aggregates, and run the rest of the query");
        return places;
    }

    /** Gives the rest. */
    public Read run(Stages stages, Feeds feeds, Duck duck) {
        for (Partial partial : partials) {
            Sql rows = stages.fetch(partial.cargo(), partial.shipment().send(partial.cargo(), Optional.empty()));
            duck.run(Sql.of("INSERT INTO temp.main.? ?", Sql.name(partial.table()), rows));
        }
        needed.forEach(feeds::bringHome);
        return rest;
    }
}
