package dev.growler.tests.property;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every choice comes from here, so that a seed repeats them all. */
final class Dice {
    private final Random random;

    Dice(long seed) {
        this.random = new Random(seed);
    }

    /** From zero up to, and without, the bound. */
    int below(int bound) {
        return random.nextInt(bound);
    }

    int between(int least, int most) {
        return least + below(most - least + 1);
    }

    boolean oneIn(int cases) {
        return below(cases) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    String pick(String... choices) {
        return pick(List.of(choices));
    }

    /** Different ones in any order, and no more than there are. */
    <T> List<T> some(int count, List<T> choices) {
        var shuffled = new ArrayList<>(choices);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, Math.min(count, shuffled.size()));
    }

    /** With commas between the items. */
    String list(int least, int most, Supplier<String> item) {
        return Stream.generate(item).limit(between(least, most)).collect(Collectors.joining(", "));
    }
}
