package dev.growler.executor.duck;

import dev.growler.common.Names;
import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.BoundType;
import dev.growler.planner.tree.ExpressionKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a cast in DuckDB's plan does to one date or time in its value.
 *
 * @param operand the expression that gives it: the cast's own operand, or a field of a struct that is made there
 */
record TimeCast(BoundExpression operand, String from, String to) {
    private static final Set<String> ZONED =
            Set.of("TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ_NS", "TIME WITH TIME ZONE");
    private static final Set<String> PLAIN =
            Set.of("DATE", "TIME", "TIME_NS", "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS");

    private static final Set<String> TEXTS = Set.of("VARCHAR", "ENUM", "VARIANT");

    /** A part of a cast whose types have no parts that correspond. */
    private record Leaf(BoundExpression operand, BoundType from, BoundType to) {}

    /** Those of an expression; none unless it is a cast. */
    static List<TimeCast> in(BoundExpression expression) {
        return leaves(expression)
                .flatMap(leaf -> times(leaf.from()).stream()
                        .flatMap(from -> times(leaf.to()).stream().map(to -> new TimeCast(leaf.operand(), from, to))))
                .toList();
    }

    /** Whether an expression is a cast that reads a time of day from a text, at any depth. */
    static boolean readsText(BoundExpression expression) {
        return leaves(expression)
                .anyMatch(leaf -> TEXTS.contains(leaf.from().id())
                        && times(leaf.to()).stream().anyMatch(time -> !time.equals("DATE")));
    }

    /** The types of the dates and times that a type holds, at any depth. */
    static List<String> times(BoundType type) {
        return type.all(BoundType.class)
                .map(BoundType::id)
                .filter(id -> PLAIN.contains(id) || isZoned(id))
                .toList();
    }

    static boolean isZoned(String type) {
        return ZONED.contains(type);
    }

    boolean gainsZone() {
        return !isZoned(from) && isZoned(to);
    }

    boolean losesZone() {
        return isZoned(from) && !isZoned(to);
    }

    private static Stream<Leaf> leaves(BoundExpression expression) {
        return expression.is(ExpressionKind.OPERATOR_CAST)
                ? between(expression.operand(0), expression.parameterType(0), expression.type())
                : Stream.empty();
    }

    private static Stream<Leaf> between(BoundExpression operand, BoundType from, BoundType to) {
        List<BoundType.Field> sources = from.fields();
        List<BoundType.Field> targets = to.fields();
        if (!sources.isEmpty() && !targets.isEmpty()) {
            boolean isMadeHere = Set.of("row", "struct_pack").contains(operand.function());
            return IntStream.range(0, sources.size())
                    .boxed()
                    .flatMap(i -> counterpart(sources.get(i).name(), i, targets).stream()
                            .flatMap(target -> between(
                                    isMadeHere ? operand.operand(i) : operand,
                                    sources.get(i).type(),
                                    target.type())));
        } else if (from.element().isPresent() && to.element().isPresent()) {
            return between(operand, from.element(), to.element());
        }
        return Stream.of(new Leaf(operand, from, to));
    }

    /** DuckDB pairs the fields of structs by name, and by position if either is a tuple. */
    private static Optional<BoundType.Field> counterpart(String name, int position, List<BoundType.Field> fields) {
        return name.isEmpty() || fields.get(0).name().isEmpty()
                ? fields.stream().skip(position).findFirst()
                : fields.stream()
                        .filter(field -> Names.match(field.name(), name))
                        .findFirst();
    }
}
