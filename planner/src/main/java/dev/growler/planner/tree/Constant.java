package dev.growler.planner.tree;

import java.math.BigDecimal;

/** A finite constant that an operand is compared with. */
public sealed interface Constant {
    /** A number, or a date or time as a number of its own units. */
    record Exact(BigDecimal value) implements Constant {}

    record Floating(double value) implements Constant {}

    /** A string, bytes, a boolean or a UUID, as Iceberg takes it. */
    record Other(Object value) implements Constant {}
}
