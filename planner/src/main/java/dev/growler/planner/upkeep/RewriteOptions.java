package dev.growler.planner.upkeep;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.planner.statement.Arguments;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The argument {@code options} of Spark's procedures that rewrite files. */
final class RewriteOptions {
    private static final String ARGUMENT = "options";

    private final Arguments arguments;
    private final Map<String, String> values;
    private final Set<String> known = new TreeSet<>();

    RewriteOptions(Arguments arguments) {
        this.arguments = arguments;
        this.values = arguments.map(ARGUMENT);
    }

    long number(String name, long least, long otherwise) {
        return read(name, "a whole number of at least " + least, Long::valueOf, number -> number >= least)
                .orElse(otherwise);
    }

    double ratio(String name, double otherwise) {
        return read(name, "above 0 and at most 1", Double::valueOf, ratio -> ratio > 0 && ratio <= 1)
                .orElse(otherwise);
    }

    boolean flag(String name, boolean otherwise) {
        return read(name, "true or false", Names::fold, word -> word.equals("true") || word.equals("false"))
                .map(Boolean::valueOf)
                .orElse(otherwise);
    }

    /** Refuses every option that has not been asked for. */
    void refuseOthers() {
        String supported = String.join(", ", known);
        if (flag("partial-progress.enabled", false)) {
            throw invalid(
                    "partial-progress.enabled is not supported, as a statement commits once. Use where for parts");
        }
        for (String name : new TreeSet<>(values.keySet())) {
            if (!known.contains(name)) {
                throw invalid("%s is not supported. The options are %s".formatted(name, supported));
            }
        }
    }

    GrowlerException invalid(String reason) {
        return arguments.invalid(ARGUMENT, reason);
    }

    private <T> Optional<T> read(String name, String expected, Function<String, T> parser, Predicate<T> isValid) {
        known.add(name);
        Supplier<GrowlerException> refusal =
                () -> invalid("%s must be %s, not %s".formatted(name, expected, values.get(name)));
        try {
            return Optional.ofNullable(values.get(name))
                    .map(text -> Optional.of(parser.apply(text)).filter(isValid).orElseThrow(refusal));
        } catch (NumberFormatException e) {
            throw refusal.get();
        }
    }
}
