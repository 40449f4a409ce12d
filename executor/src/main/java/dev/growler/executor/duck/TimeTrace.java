package dev.growler.executor.duck;

import dev.growler.common.Names;
import dev.growler.planner.tree.BoundExpression;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Where a value in a plan comes from. A date or time comes from a parameter. A number or a text may have been read off
 * a time, as {@code epoch(ts)} and {@code hour(ts)} are, and no cast then shows which kind of time it is compared with.
 *
 * @param parameter the parameter's number, or {@link #NO_PARAMETER} for a reading of any other time
 * @param readFrom the type of the time, if the value is such a reading
 */
record TimeTrace(int parameter, Optional<String> readFrom) {
    private static final int NO_PARAMETER = -1;

    /** Stands for any number that counts from an instant. */
    static final TimeTrace OF_INSTANT = new TimeTrace(NO_PARAMETER, Optional.of("TIMESTAMP WITH TIME ZONE"));

    static Set<TimeTrace> of(Set<Integer> parameters) {
        return parameters.stream()
                .map(parameter -> new TimeTrace(parameter, Optional.empty()))
                .collect(Collectors.toSet());
    }

    /** The parameters that a value carries as dates or times. */
    static Set<Integer> parameters(Set<TimeTrace> traces) {
        return traces.stream()
                .filter(trace -> trace.readFrom().isEmpty())
                .map(TimeTrace::parameter)
                .collect(Collectors.toSet());
    }

    /** What a call reads off its one timestamp. A date has the same fields as a day and as an instant, but for its epoch. */
    static Set<TimeTrace> readBy(BoundExpression call, List<Set<TimeTrace>> operands) {
        List<Integer> times = IntStream.range(0, operands.size())
                .filter(i -> !TimeCast.times(call.parameterType(i)).isEmpty())
                .boxed()
                .toList();
        if (times.size() != 1 || !call.isScalarCall()) {
            return Set.of();
        }
        String type = call.parameterType(times.get(0)).id();
        if (!type.startsWith("TIMESTAMP") && !(type.equals("DATE") && isEpoch(call))) {
            return Set.of();
        }
        Set<Integer> parameters = parameters(operands.get(times.get(0)));
        return (parameters.isEmpty() ? Set.of(NO_PARAMETER) : parameters)
                .stream()
                        .map(parameter -> new TimeTrace(parameter, Optional.of(type)))
                        .collect(Collectors.toSet());
    }

    boolean isOfParameter() {
        return parameter != NO_PARAMETER;
    }

    private static boolean isEpoch(BoundExpression call) {
        return call.function().startsWith("epoch")
                || Names.match(call.operand(0).value().text(), "epoch");
    }
}
