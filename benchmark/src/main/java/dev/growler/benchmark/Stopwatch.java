package dev.growler.benchmark;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/** Times work in rounds, after some that warm it up. Rivals take turns in each round, so that a slow minute hits all of them. */
record Stopwatch(int warmUps, int rounds) {
    static double seconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
    }

    /** For work that is brief. */
    Stopwatch times(int factor) {
        return new Stopwatch(warmUps * factor, rounds * factor);
    }

    <T> Map<T, Double> medians(List<T> rivals, Consumer<T> prepare, Consumer<T> work) {
        return medians(rivals, rival -> {
            prepare.accept(rival);
            return seconds(() -> work.accept(rival));
        });
    }

    <T> Map<T, Double> medians(List<T> rivals, ToDoubleFunction<T> round) {
        var times = new LinkedHashMap<T, List<Double>>();
        rivals.forEach(rival -> times.put(rival, new ArrayList<>()));
        var order = new ArrayList<>(rivals);
        for (int i = -warmUps; i < rounds; i++) {
            // Each leaves some work behind, such as compiling, so none always follows the same one.
            Collections.reverse(order);
            for (T rival : order) {
                double seconds = round.applyAsDouble(rival);
                if (i >= 0) {
                    requireNonNull(times.get(rival)).add(seconds);
                }
            }
        }
        var medians = new LinkedHashMap<T, Double>();
        times.forEach((rival, all) -> medians.put(rival, median(all)));
        return medians;
    }
}
