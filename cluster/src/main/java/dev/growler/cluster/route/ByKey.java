package dev.growler.cluster.route;

import dev.growler.cluster.stage.BucketAssigner;
import dev.growler.cluster.stage.ShuffleOutput;
import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.stage.Tasks;
import dev.growler.cluster.task.InputSplit;
import dev.growler.cluster.task.ShuffleSchema;
import dev.growler.cluster.task.ShuffleWriter;
import dev.growler.cluster.task.ShuffledColumns;
import dev.growler.cluster.task.TaskQuery;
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
 * @param taskQuery takes the target's split, and then the source's
 */
record ByKey(
        DividedQuery target,
        ShuffledColumns columns,
        DividedQuery source,
        ShuffleSchema sourceCargo,
        List<Pairing.Key> keys,
        Supplier<TaskQuery> taskQuery,
        Stages stages)
        implements DividedQuery {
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
    public List<ShuffleOutput> send(ShuffleSchema shuffleSchema, Optional<Sql> bucket) {
        List<ShuffleOutput> stored = target.send(columns.shuffleSchema(), bucketOf(Pairing.Key::stored));
        List<ShuffleOutput> staged = source.send(sourceCargo, bucketOf(Pairing.Key::staged));
        List<ShuffleOutput> both =
                Stream.concat(stored.stream(), staged.stream()).toList();
        List<InputSplit> inputSplits = List.of(
                new InputSplit.OfSentRows(ShuffleOutput.channels(stored), columns),
                new InputSplit.OfStaged(sourceCargo, ShuffleOutput.channels(staged)));
        return SendRows.run(
                "Join by key",
                taskQuery.get(),
                Tasks.over(both, BucketAssigner.whole(both, stages.settings().taskBytes()), cut -> inputSplits),
                shuffleSchema,
                bucket,
                stages);
    }

    private Optional<Sql> bucketOf(Function<Pairing.Key, Sql> side) {
        return Optional.of(ShuffleWriter.bucketOf(keys.stream().map(side).toList(), BucketAssigner.buckets(tasks())));
    }
}
