package dev.growler.cluster.route;

import dev.growler.cluster.stage.Held;
import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.stage.Tasks;
import dev.growler.cluster.task.Cargo;
import dev.growler.cluster.task.Parcel;
import dev.growler.cluster.task.Portion;
import dev.growler.common.Sizes;
import dev.growler.common.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Each task runs the query over a portion of one relation, and the whole of the small ones. */
final class RowByRow implements Shipment {
    private final Reading reading;
    private final List<Feed.Dividable> divided;
    private final Supplier<Parcel> parcel;
    private final Stages stages;

    /** The query must have been proved to work so. */
    RowByRow(Reading reading, List<Feed.Dividable> divided, Supplier<Parcel> parcel, Stages stages) {
        this.reading = reading;
        this.divided = divided;
        this.parcel = parcel;
        this.stages = stages;
    }

    /** Has each task put its rows through a query of our own. */
    RowByRow within(UnaryOperator<Sql> wrapper) {
        return new RowByRow(reading, divided, () -> parcel.get().within(wrapper), stages);
    }

    @Override
    public List<String> places() {
        var places = new ArrayList<String>();
        divided.forEach(feed -> places.add("On the cluster: read %s (%s) in %s"
                .formatted(feed.label(), Sizes.print(feed.bytes()), Shipment.count(tasks(feed)))));
        Set<String> markers = divided.stream().map(Feed::marker).collect(Collectors.toSet());
        reading.read().stream()
                .filter(feed -> !markers.contains(feed.marker()))
                .forEach(feed -> places.add("Broadcast: %s (%s)".formatted(feed.label(), Sizes.print(feed.bytes()))));
        return places;
    }

    @Override
    public int tasks() {
        return divided.stream().mapToInt(this::tasks).sum();
    }

    @Override
    public List<Held> send(Cargo cargo, Optional<Sql> bucket) {
        Parcel packed = parcel.get();
        var sent = new ArrayList<Held>();
        for (Feed.Dividable feed : divided) {
            for (Tasks<Portion> tasks : feed.divide(stages.settings().taskBytes())) {
                Tasks<List<Portion>> portions = tasks.map(portion -> divided.stream()
                        .map(other -> other.marker().equals(feed.marker()) ? portion : other.nothing())
                        .toList());
                sent.addAll(SendRows.run("Read " + feed.label(), packed, portions, cargo, bucket, stages));
            }
        }
        return sent;
    }

    private int tasks(Feed.Dividable feed) {
        return feed.divide(stages.settings().taskBytes()).stream()
                .mapToInt(tasks -> tasks.items().size())
                .sum();
    }
}
