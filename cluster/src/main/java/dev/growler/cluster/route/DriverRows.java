package dev.growler.cluster.route;

import dev.growler.cluster.stage.ShuffleOutput;
import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.task.ShuffleSchema;
import dev.growler.common.Sizes;
import dev.growler.common.Sql;
import java.util.List;
import java.util.Optional;

/** The rows of a large table of the driver's. */
record DriverRows(QueryInput.Home table, Stages stages) implements DividedQuery {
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
    public List<ShuffleOutput> send(ShuffleSchema shuffleSchema, Optional<Sql> bucket) {
        return List.of(stages.upload(
                shuffleSchema, Sql.of("FROM ?", Sql.name(table.names().get(0))), bucket));
    }
}
