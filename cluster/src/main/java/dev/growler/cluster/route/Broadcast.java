package dev.growler.cluster.route;

import dev.growler.cluster.stage.BucketAssigner;
import dev.growler.cluster.stage.BucketAssignment;
import dev.growler.cluster.stage.ShuffleOutput;
import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.stage.Tasks;
import dev.growler.cluster.task.InputSplit;
import dev.growler.cluster.task.ShuffleSchema;
import dev.growler.cluster.task.ShuffledColumns;
import dev.growler.cluster.task.TaskQuery;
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
        Optional<DividedQuery> ofStored,
        DividedQuery partners,
        ShuffledColumns columns,
        Supplier<TaskQuery> ofNew,
        Stages stages)
        implements DividedQuery {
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
    public List<ShuffleOutput> send(ShuffleSchema shuffleSchema, Optional<Sql> bucket) {
        var sent = new ArrayList<ShuffleOutput>();
        ofStored.ifPresent(rows -> sent.addAll(rows.send(shuffleSchema, bucket)));
        List<ShuffleOutput> found = partners.send(columns.shuffleSchema(), Optional.empty());
        List<InputSplit> target = List.of(new InputSplit.OfSentRows(ShuffleOutput.channels(found), columns));
        List<BucketAssignment> all = BucketAssigner.whole(found, Long.MAX_VALUE);
        Tasks<List<InputSplit>> task =
                all.isEmpty() ? Tasks.of(List.of(target)) : Tasks.over(found, all, cut -> target);
        sent.addAll(SendRows.run("Find new rows", ofNew.get(), task, shuffleSchema, bucket, stages));
        return sent;
    }
}
