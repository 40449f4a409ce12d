package dev.growler.executor.statement;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.LegacyTime;
import dev.growler.executor.duck.ParameterValues;
import dev.growler.executor.duck.TimeFlow;
import dev.growler.executor.session.SessionState;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.statement.Binding;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides for each {@link LegacyTime} among a statement's parameters whether it is a reading of the clock or an instant.
 * The statement is planned with clocks, and those that DuckDB would cast to a type with a zone become instants.
 */
public final class TimeParameters {
    private final StatementContext context;
    private final SessionState state;

    private final Span text;

    public TimeParameters(StatementContext context) {
        this.context = context;
        this.state = context.session();
        this.text = context.text();
    }

    /** The entries of a batch, or a statement's one entry, with a clock or an instant in the place of each legacy time. */
    public List<List<@Nullable Object>> resolve(List<List<@Nullable Object>> entries) {
        if (!holdsTime(entries)) {
            return entries;
        }
        ZoneId zone = state.duckState().zone();
        // DuckDB takes a clock's epoch in UTC, whatever the connection's zone.
        boolean mayTakeEpoch = Stream.concat(
                        Stream.of(text.text()),
                        state.duckState().definitions().all().values().stream().map(Sql::text))
                .anyMatch(sql -> Names.fold(sql).contains("epoch"));
        boolean isClockEnough =
                find(entries, time -> !time.isSameIn(zone) || (mayTakeEpoch && !time.isSameIn(ZoneOffset.UTC))) == null;
        Set<Integer> instants = isClockEnough ? Set.of() : findInstants(sample(entries));
        return entries.stream().map(entry -> read(entry, instants)).toList();
    }

    /** One entry with the types of all: each parameter has its first value that is a legacy time, or else is not NULL. */
    private List<@Nullable Object> sample(List<List<@Nullable Object>> entries) {
        List<@Nullable Object> sample = new ArrayList<>();
        for (int i = 0; i < entries.get(0).size(); i++) {
            int parameter = i;
            List<Object> values = entries.stream()
                    .flatMap(entry -> Stream.ofNullable(entry.get(parameter)))
                    .toList();
            sample.add(values.stream()
                    .filter(TimeParameters::holdsTime)
                    .findFirst()
                    .or(() -> values.stream().findFirst())
                    .orElse(null));
        }
        return sample;
    }

    private Set<Integer> findInstants(List<@Nullable Object> sample) {
        // For each instant, the flow that showed it to be one.
        var asClock = new HashMap<Integer, TimeFlow>();
        while (true) {
            var flow = new TimeFlow(asClock.keySet());
            Binding parameters = marked(sample, asClock.keySet());
            try {
                trace(parameters, flow);
            } catch (GrowlerException e) {
                // The cause may be a mark, or a wrong reading that lies before a table's first snapshot. Otherwise the
                // statement itself will fail alike.
                boolean learnt = flow.hasSeen(parameters.values())
                        || !asClock.keySet().containsAll(flow.gainedZone().keySet());
                if (!learnt || e.state() == SqlState.CANCELLED) {
                    throw e;
                }
            }
            if (asClock.keySet().containsAll(flow.gainedZone().keySet())) {
                return confirm(sample, asClock, flow);
            }
            flow.gainedZone().keySet().forEach(parameter -> asClock.putIfAbsent(parameter, flow));
        }
    }

    /** Compares what happens to each parameter as an instant with what happened to it as a clock. */
    private Set<Integer> confirm(List<@Nullable Object> sample, Map<Integer, TimeFlow> asClock, TimeFlow asInstant) {
        if (!asInstant.untraced().isEmpty()) {
            throw ambiguous(Collections.min(asInstant.untraced()), "this statement does not show which it needs");
        }
        var instants = new HashSet<Integer>();
        asClock.forEach((parameter, before) -> {
            // If it gains a zone as often as before, the statement has cast it to a type without one first.
            if (!asInstant.gainedZone().containsKey(parameter)
                    || asInstant.gainedZone().get(parameter)
                            < before.gainedZone().getOrDefault(parameter, 0)) {
                Temporal clock = requireNonNull(find(sample.get(parameter), time -> true))
                        .clock();
                if (uses(clock, asInstant.metPlain(parameter)) > uses(clock, before.metPlain(parameter))) {
                    throw ambiguous(parameter, "it meets types both with and without a time zone");
                }
                instants.add(parameter);
            }
        });
        return instants;
    }

    /** How many of the types need the clock's reading. A timestamp's date does not, as an instant has one too. */
    private static long uses(Temporal clock, List<String> types) {
        return types.stream()
                .filter(type -> type.startsWith("TIMESTAMP")
                        || (type.equals("DATE") ? clock instanceof LocalDate : clock instanceof LocalTime))
                .count();
    }

    private static Binding marked(List<@Nullable Object> sample, Set<Integer> instants) {
        List<Sql> values = ParameterValues.bind(read(sample, instants)).values();
        return Binding.of(IntStream.range(0, values.size())
                .mapToObj(i -> holdsTime(sample.get(i)) ? TimeFlow.mark(i, values.get(i)) : values.get(i))
                .toList());
    }

    private void trace(Binding parameters, TimeFlow flow) {
        context.handler().observe(context.with(parameters), flow);
    }

    private static GrowlerException ambiguous(int parameter, String reason) {
        return new GrowlerException(
                SqlState.WRONG_PARAMETERS,
                "Parameter %d can be a reading of the clock or an instant, and %s. Pass setObject a value of java.time, such as a LocalDateTime or an Instant"
                        .formatted(parameter + 1, reason));
    }

    private static boolean holdsTime(@Nullable Object value) {
        return find(value, time -> true) != null;
    }

    /** The first legacy time that passes the test, at any depth. */
    private static @Nullable LegacyTime find(@Nullable Object value, Predicate<LegacyTime> test) {
        if (value instanceof LegacyTime time) {
            return test.test(time) ? time : null;
        } else if (value instanceof Number || value instanceof String) {
            // A batch has millions of these, and the tests against interfaces are slow when they fail.
            return null;
        } else if (value instanceof Collection<?> elements) {
            for (Object element : elements) {
                LegacyTime found = find(element, test);
                if (found != null) {
                    return found;
                }
            }
        }
        return value instanceof Map<?, ?> map ? find(List.of(map.keySet(), map.values()), test) : null;
    }

    private static List<@Nullable Object> read(List<@Nullable Object> entry, Set<Integer> instants) {
        List<@Nullable Object> values = new ArrayList<>(entry.size());
        for (Object value : entry) {
            values.add(replaceIn(value, instants.contains(values.size()) ? LegacyTime::instant : LegacyTime::clock));
        }
        return values;
    }

    private static @Nullable Object replaceIn(@Nullable Object value, Function<LegacyTime, Object> reading) {
        if (value instanceof LegacyTime time) {
            return reading.apply(time);
        } else if (value instanceof List<?> list) {
            List<@Nullable Object> elements = new ArrayList<>();
            list.forEach(element -> elements.add(replaceIn(element, reading)));
            return elements;
        } else if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            map.forEach((key, entry) -> entries.put(replaceIn(key, reading), replaceIn(entry, reading)));
            return entries;
        }
        return value;
    }
}
