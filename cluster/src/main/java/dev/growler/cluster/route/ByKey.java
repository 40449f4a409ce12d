package dev.growler.cluster.route;

import dev.growler.cluster.stage.Cutter;
import dev.growler.cluster.stage.Held;
import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.stage.Tasks;
import dev.growler.cluster.task.Cargo;
import dev.growler.cluster.task.Narrowing;
import dev.growler.cluster.task.Outbox;
import dev.growler.cluster.task.Parcel;
import dev.growler.cluster.task.Portion;
import dev.growler.common.Sql;
import dev.growler.planner.plan.Pairing;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A merge of a large source. Both sides are shuffled by key, and each task runs the whole query for its keys.
 *
 * @param parcel takes the target's portion, and then the source's
 */
record ByKey(
        Shipment target,
        Narrowing columns,
        Shipment source,
        Cargo sourceCargo,
        List<Pairing.Key> keys,
        Supplier<Parcel> parcel,
        Stages stages)
        implements Shipment {
    @Override
    public List<String> places() {
        return Stream.of(
                        target.places(),
                        source.places(),
                        List.of("On the cluster: shuffle the table and the source by key, and join them"))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public int tasks() {
        return target.tasks() + source.tasks();
    }

    @Override
    public List<Held> send(Cargo cargo, Optional<Sql> bucket) {
        List<Held> stored = target.send(columns.cargo(), bucketOf(Pairing.Key::stored));
        List<Held> staged = source.send(sourceCargo, bucketOf(Pairing.Key::staged));
        List<Held> both = Stream.concat(stored.stream(), staged.stream()).toList();
        List<Portion> portions = List.of(
                new Portion.OfSentRows(Held.channels(stored), columns),
                new Portion.OfStaged(sourceCargo, Held.channels(staged)));
        return SendRows.run(
                "Join by key",
                parcel.get(),
                Tasks.over(both, Cutter.whole(both, stages.settings().taskBytes()), cut -> portions),
                cargo,
                bucket,
                stages);
    }

    private Optional<Sql> bucketOf(Function<Pairing.Key, Sql> side) {
        return Optional.of(Outbox.bucketOf(keys.stream().map(side).toList(), Cutter.buckets(tasks())));
    }
}
