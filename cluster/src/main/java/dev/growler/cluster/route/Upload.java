package dev.growler.cluster.route;

import dev.growler.cluster.stage.Held;
import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.task.Cargo;
import dev.growler.common.Sizes;
import dev.growler.common.Sql;
import java.util.List;
import java.util.Optional;

/** The rows of a large table of the driver's. */
record Upload(Feed.Home table, Stages stages) implements Shipment {
    @Override
    public List<String> places() {
        return List.of(
                "On the driver: send %s (%s) to the cluster".formatted(table.label(), Sizes.print(table.bytes())));
    }

    @Override
    public int tasks() {
        // Nothing is gained by cutting finer than a row group.
        return (int) (1 + table.bytes() / Math.max(stages.settings().taskBytes(), 1 << 20));
    }

    @Override
    public List<Held> send(Cargo cargo, Optional<Sql> bucket) {
        return List.of(
                stages.upload(cargo, Sql.of("FROM ?", Sql.name(table.names().get(0))), bucket));
    }
}
