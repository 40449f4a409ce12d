package dev.growler.cluster;

import dev.growler.cluster.aggregate.Aggregation;
import dev.growler.cluster.route.DividedQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Where a read runs. */
sealed interface ReadLocation {
    String SMALL = "On the driver: it reads no more than cluster.task_size";

    /** For EXPLAIN. */
    List<String> places();

    record Spread(DividedQuery dividedQuery) implements ReadLocation {
        @Override
        public List<String> places() {
            return dividedQuery.places();
        }
    }

    record Partial(Aggregation<DividedQuery> aggregation) implements ReadLocation {
        @Override
        public List<String> places() {
            var places = new ArrayList<String>();
            for (Aggregation.Partial<DividedQuery> partial : aggregation.partials()) {
                places.addAll(partial.query().places());
                places.add("On the cluster: aggregate each task's rows");
            }
            places.add("On the driver: combine the partial aggregates, and run the rest of the query");
            return places;
        }
    }

    /** It has no reason if it is too small for a cluster. */
    record Driver(Optional<String> reason) implements ReadLocation {
        @Override
        public List<String> places() {
            return List.of(reason.map(why -> "On the driver: " + why).orElse(SMALL));
        }
    }
}
