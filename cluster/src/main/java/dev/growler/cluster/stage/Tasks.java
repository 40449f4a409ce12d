package dev.growler.cluster.stage;

import java.util.List;
import java.util.function.Function;

/** The items of a stage and, if it has inputs, the cut of those that goes with each. */
public record Tasks<T>(List<T> items, List<ShuffleOutput> inputs, List<BucketAssignment> cuts) {
    public static <T> Tasks<T> of(List<T> items) {
        return new Tasks<>(items, List.of(), List.of());
    }

    public static <T> Tasks<T> over(
            List<ShuffleOutput> inputs, List<BucketAssignment> cuts, Function<BucketAssignment, T> item) {
        return new Tasks<>(cuts.stream().map(item).toList(), inputs, cuts);
    }

    public <U> Tasks<U> map(Function<T, U> change) {
        return new Tasks<>(items.stream().map(change).toList(), inputs, cuts);
    }
}
