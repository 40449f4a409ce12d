package dev.growler.planner.filter;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Optional;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * The stored values at which an operand equals a constant, counted in the column's smallest steps. They run from
 * {@code first} to {@code last}, either of which may lie between two steps, or up to {@code slack} later if the clocks
 * change around then.
 */
record Preimage(Operand operand, BigDecimal first, BigDecimal last, BigDecimal slack) {
    private static final Expression UNKNOWN = Expressions.alwaysTrue();
    private static final BigDecimal DAY = BigDecimal.valueOf(86_400_000_000L);
    /** Beyond this many days from 1970, the number of hours would not fit Iceberg's integer. */
    private static final long MAX_DAYS = 80_000_000;

    static Optional<Preimage> of(Operand operand, BigDecimal constant, ZoneOffsets zone) {
        return switch (operand.conversion()) {
            case NONE -> Optional.of(point(operand, constant));
            case WIDENED -> Optional.of(point(operand, steps(operand, constant)));
            case TO_INSTANT ->
                zone.around(constant).map(offsets -> {
                    BigDecimal local = steps(operand, constant.add(offsets.least()));
                    return new Preimage(
                            operand,
                            local,
                            local,
                            steps(operand, constant.add(offsets.most())).subtract(local));
                });
            case TO_LOCAL_DATE -> days(operand, constant, constant.add(BigDecimal.ONE), zone);
            case TO_LOCAL_YEAR ->
                constant.signum() <= 0 || constant.compareTo(BigDecimal.valueOf(9999)) > 0
                        ? Optional.empty()
                        : days(operand, newYear(constant.intValue()), newYear(constant.intValue() + 1), zone);
        };
    }

    Expression compare(Operation operation) {
        BigDecimal lowest = first.setScale(0, RoundingMode.CEILING);
        BigDecimal highest = last.add(slack).setScale(0, RoundingMode.FLOOR);
        int spread = highest.compareTo(lowest);
        return switch (operation) {
            case GT_EQ -> predicate(operation, lowest);
            case LT_EQ -> predicate(operation, highest);
            case GT -> predicate(operation, last.setScale(0, RoundingMode.FLOOR));
            case LT -> predicate(operation, first.add(slack).setScale(0, RoundingMode.CEILING));
            case EQ ->
                spread == 0
                        ? predicate(operation, lowest)
                        : Expressions.and(predicate(Operation.GT_EQ, lowest), predicate(Operation.LT_EQ, highest));
            default -> spread == 0 && slack.signum() == 0 ? predicate(Operation.NOT_EQ, lowest) : UNKNOWN;
        };
    }

    private static Preimage point(Operand operand, BigDecimal value) {
        BigDecimal steps =
                operand.type() instanceof Types.DecimalType decimal ? value.movePointRight(decimal.scale()) : value;
        return new Preimage(operand, steps, steps, BigDecimal.ZERO);
    }

    /** A date is compared as a timestamp once it has been converted. */
    private static BigDecimal steps(Operand operand, BigDecimal value) {
        return operand.type().typeId() == Type.TypeID.DATE ? value.divide(DAY, 20, RoundingMode.HALF_UP) : value;
    }

    private static Optional<Preimage> days(Operand operand, BigDecimal from, BigDecimal until, ZoneOffsets zone) {
        BigDecimal start = from.multiply(DAY);
        BigDecimal end = until.multiply(DAY).subtract(BigDecimal.ONE);
        return zone.around(start)
                .flatMap(early -> zone.around(end).map(late -> {
                    BigDecimal most = early.most().max(late.most());
                    return new Preimage(
                            operand,
                            start.subtract(most),
                            end.subtract(most),
                            most.subtract(early.least().min(late.least())));
                }));
    }

    private static BigDecimal newYear(int year) {
        return BigDecimal.valueOf(LocalDate.of(year, 1, 1).toEpochDay());
    }

    private Expression predicate(Operation operation, BigDecimal steps) {
        if (isOutOfReach(operation, steps.toBigIntegerExact())) {
            return Expressions.alwaysFalse();
        }
        if (operation != Operation.EQ && isNearWrapping(steps)) {
            return UNKNOWN;
        }
        return literal(steps.toBigIntegerExact())
                .<Expression>map(literal -> Expressions.predicate(operation, operand.name(), literal))
                .orElse(UNKNOWN);
    }

    /** Whether only a whole number that is too large or too small for the column would do. */
    private boolean isOutOfReach(Operation operation, BigInteger steps) {
        boolean overflows = switch (operand.type().typeId()) {
            case INTEGER -> steps.bitLength() >= Integer.SIZE;
            case LONG -> steps.bitLength() >= Long.SIZE;
            default -> false;
        };
        return overflows
                && switch (operation) {
                    case EQ -> true;
                    case GT, GT_EQ -> steps.signum() > 0;
                    case LT, LT_EQ -> steps.signum() < 0;
                    default -> false;
                };
    }

    /** Iceberg truncates a range's end to project it onto partitions, and that wraps around near the smallest number. */
    private boolean isNearWrapping(BigDecimal steps) {
        return switch (operand.type().typeId()) {
            case INTEGER -> steps.compareTo(BigDecimal.valueOf(Integer.MIN_VALUE / 2)) < 0;
            case LONG -> steps.compareTo(BigDecimal.valueOf(Long.MIN_VALUE + Integer.MAX_VALUE)) <= 0;
            default -> false;
        };
    }

    /** Empty where the type ends. */
    private Optional<Literal<?>> literal(BigInteger steps) {
        Type type = operand.type();
        return Optional.ofNullable(
                switch (type.typeId()) {
                    case INTEGER -> within(steps, Integer.MAX_VALUE) ? Expressions.lit(steps.intValue()) : null;
                    case LONG, TIME -> within(steps, Long.MAX_VALUE) ? Expressions.lit(steps.longValue()) : null;
                    case DATE -> within(steps, MAX_DAYS) ? Expressions.lit(steps.intValue()) : null;
                    case TIMESTAMP ->
                        within(steps, MAX_DAYS * DAY.longValue()) ? Expressions.micros(steps.longValue()) : null;
                    case TIMESTAMP_NANO ->
                        within(steps, Long.MAX_VALUE - 1) ? Expressions.nanos(steps.longValue()) : null;
                    case DECIMAL -> Expressions.lit(new BigDecimal(steps, ((Types.DecimalType) type).scale()));
                    default -> null;
                });
    }

    private static boolean within(BigInteger value, long limit) {
        return value.abs().compareTo(BigInteger.valueOf(limit)) < 0;
    }
}
