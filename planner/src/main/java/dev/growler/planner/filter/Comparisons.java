package dev.growler.planner.filter;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.planner.tree.Constant;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BinaryOperator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Says in Iceberg's terms that an operand compares with a constant as it does in DuckDB. */
final class Comparisons {
    private static final Expression UNKNOWN = Expressions.alwaysTrue();
    /** Iceberg does not hold a longer list against a file's bounds. */
    private static final int LIST_LIMIT = 200;

    private final ZoneOffsets zone;

    Comparisons(ZoneOffsets zone) {
        this.zone = zone;
    }

    Expression compare(Operand operand, Operation operation, Constant constant) {
        if (constant instanceof Constant.Exact exact) {
            return Preimage.of(operand, exact.value(), zone)
                    .map(preimage -> preimage.compare(operation))
                    .orElse(UNKNOWN);
        }
        if (constant instanceof Constant.Floating floating) {
            return DuckTypes.isFloating(operand.type()) ? floating(operand, operation, floating.value()) : UNKNOWN;
        }
        Object value = ((Constant.Other) constant).value();
        return accepts(operand.type(), operation, value)
                ? Expressions.predicate(operation, operand.name(), Expressions.lit(value))
                : UNKNOWN;
    }

    /** Says that an instant, once truncated to a part in the connection's time zone, compares with a constant. */
    Expression compareTruncated(Operand instant, String part, Operation operation, Constant constant) {
        if (!(constant instanceof Constant.Exact exact)) {
            return UNKNOWN;
        }
        BigDecimal value = exact.value();
        return switch (operation) {
            case GT, GT_EQ -> bound(instant, Operation.GT_EQ, zone.slack(value).map(value::subtract));
            case LT -> bound(instant, Operation.LT, zone.endOf(part, value.subtract(BigDecimal.ONE)));
            case LT_EQ -> bound(instant, Operation.LT, zone.endOf(part, value));
            case EQ ->
                Expressions.and(
                        compareTruncated(instant, part, Operation.GT_EQ, constant),
                        compareTruncated(instant, part, Operation.LT_EQ, constant));
            default -> UNKNOWN;
        };
    }

    private Expression bound(Operand operand, Operation operation, Optional<BigDecimal> limit) {
        return limit.map(value -> compare(operand, operation, new Constant.Exact(value)))
                .orElse(UNKNOWN);
    }

    Expression in(Operand operand, List<Constant> constants) {
        var alternatives = new ArrayList<Expression>();
        var values = new ArrayList<Object>();
        for (Constant constant : constants) {
            Expression equality = compare(operand, Operation.EQ, constant);
            // A list would take nanoseconds for microseconds.
            if (equality instanceof UnboundPredicate<?> simple
                    && simple.op() == Operation.EQ
                    && operand.type().typeId() != Type.TypeID.TIMESTAMP_NANO) {
                values.add(simple.literal().value());
            } else {
                alternatives.add(equality);
            }
        }
        for (int from = 0; from < values.size(); from += LIST_LIMIT) {
            alternatives.add(
                    Expressions.in(operand.name(), values.subList(from, Math.min(values.size(), from + LIST_LIMIT))));
        }
        return any(alternatives);
    }

    static Expression all(List<Expression> parts) {
        return parts.isEmpty() ? Expressions.alwaysTrue() : balanced(parts, Expressions::and);
    }

    static Expression any(List<Expression> parts) {
        return parts.isEmpty() ? Expressions.alwaysFalse() : balanced(parts, Expressions::or);
    }

    /** Iceberg's visitors recurse, and a long chain would overflow the stack. */
    private static Expression balanced(List<Expression> parts, BinaryOperator<Expression> join) {
        int half = parts.size() / 2;
        return half == 0
                ? parts.get(0)
                : join.apply(balanced(parts.subList(0, half), join), balanced(parts.subList(half, parts.size()), join));
    }

    private static boolean accepts(Type type, Operation operation, Object value) {
        return switch (type.typeId()) {
            case STRING -> value instanceof String;
            case BINARY -> value instanceof ByteBuffer;
            case FIXED -> value instanceof ByteBuffer bytes && bytes.remaining() == ((Types.FixedType) type).length();
            case BOOLEAN -> value instanceof Boolean;
            case UUID -> value instanceof UUID && operation == Operation.EQ;
            default -> false;
        };
    }

    /** In SQL the two zeros are equal and NaN is the largest number. Iceberg tells the zeros apart, and leaves NaN out. */
    private static Expression floating(Operand operand, Operation operation, double value) {
        String name = operand.name();
        Object low = box(operand.type(), value == 0 ? -0.0 : value);
        Object high = box(operand.type(), value == 0 ? 0.0 : value);
        return switch (operation) {
            case EQ -> value == 0 ? Expressions.in(name, List.of(low, high)) : Expressions.equal(name, low);
            case LT, LT_EQ -> Expressions.predicate(operation, name, Expressions.lit(high));
            default ->
                Expressions.or(Expressions.predicate(operation, name, Expressions.lit(low)), Expressions.isNaN(name));
        };
    }

    private static Object box(Type type, double value) {
        if (type.typeId() == Type.TypeID.FLOAT) {
            return (float) value;
        }
        return value;
    }
}
