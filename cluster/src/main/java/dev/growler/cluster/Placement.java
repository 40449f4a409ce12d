package dev.growler.cluster;

import dev.growler.cluster.aggregate.Aggregation;
import dev.growler.cluster.route.Shipment;
import java.util.List;
import java.util.Optional;

/** Where a read runs. */
sealed interface Placement {
    String SMALL = "On the driver: it reads no more than cluster.task_size";

    /** For EXPLAIN. */
    List<String> places();

    record Spread(Shipment shipment) implements Placement {
        @Override
        public List<String> places() {
            return shipment.places();
        }
    }

    record Partial(Aggregation aggregation) implements Placement {
        @Override
        public List<String> places() {
            return aggregation.places();
        }
    }

    /** It has no reason if it is too small for a cluster. */
    record Driver(Optional<String> reason) implements Placement {
        @Override
        public List<String> places() {
            return List.of(reason.map(why -> "On the driver: " + why).orElse(SMALL));
        }
    }
}
