package dev.growler.cluster.route;

import dev.growler.cluster.stage.Cut;
import dev.growler.cluster.stage.Cutter;
import dev.growler.cluster.stage.Held;
import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.stage.Tasks;
import dev.growler.cluster.task.Cargo;
import dev.growler.cluster.task.Narrowing;
import dev.growler.cluster.task.Parcel;
import dev.growler.cluster.task.Portion;
import dev.growler.common.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A merge of a small source. Each task joins all of it with some of the target's files. No one task can tell which
 * source rows are new, so a last one is sent the keys that the others have found.
 *
 * @param ofNew takes those partners for the target
 */
record Broadcast(
        Optional<Shipment> ofStored, Shipment partners, Narrowing columns, Supplier<Parcel> ofNew, Stages stages)
        implements Shipment {
    @Override
    public List<String> places() {
        return Stream.concat(
                        ofStored.orElse(partners).places().stream(),
                        Stream.of("On the cluster: find the source's new rows, from the keys that matched"))
                .toList();
    }

    @Override
    public int tasks() {
        return partners.tasks();
    }

    @Override
    public List<Held> send(Cargo cargo, Optional<Sql> bucket) {
        var sent = new ArrayList<Held>();
        ofStored.ifPresent(rows -> sent.addAll(rows.send(cargo, bucket)));
        List<Held> found = partners.send(columns.cargo(), Optional.empty());
        List<Portion> target = List.of(new Portion.OfSentRows(Held.channels(found), columns));
        List<Cut> all = Cutter.whole(found, Long.MAX_VALUE);
        Tasks<List<Portion>> task = all.isEmpty() ? Tasks.of(List.of(target)) : Tasks.over(found, all, cut -> target);
        sent.addAll(SendRows.run("Find new rows", ofNew.get(), task, cargo, bucket, stages));
        return sent;
    }
}
