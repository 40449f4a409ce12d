package dev.growler.executor.remote;

import dev.growler.catalog.cache.RowGroupMetrics;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.DuckValues;
import dev.growler.common.Sql;
import dev.growler.planner.plan.RowLimit;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;

/** Tells from the metrics of some rows how early in an ORDER BY any of them can come. */
record SortBounds(RowLimit.Order order) {
    /** The kinds of {@link Rank}, the earliest first. */
    enum Place {
        ANYWHERE,
        FROM_BOUND,
        AMONG_LAST_NULLS
    }

    /** No row comes before the bound, which only {@link Place#FROM_BOUND} has. */
    record Rank(Place place, Optional<Object> bound) {
        static final Rank FIRST = new Rank(Place.ANYWHERE, Optional.empty());
    }

    /** Whether Iceberg's bounds of the column are in DuckDB's order. */
    boolean isUsable() {
        return switch (type().typeId()) {
            case INTEGER, LONG, FLOAT, DOUBLE, DECIMAL, DATE, TIME, TIMESTAMP, TIMESTAMP_NANO, STRING -> true;
            default -> false;
        };
    }

    Rank rank(DataFile rows) {
        int id = order.column().fieldId();
        long nulls = RowGroupMetrics.metric(rows.nullValueCounts(), id).orElse(-1L);
        // Bounds leave NaN out, and DuckDB sorts it above every number.
        boolean mayStartWithNan = order.descending()
                && DuckTypes.isFloating(type())
                && RowGroupMetrics.metric(rows.nanValueCounts(), id).orElse(-1L) != 0;
        if (order.nullsFirst() && nulls != 0) {
            return Rank.FIRST;
        } else if (nulls == rows.recordCount()) {
            return new Rank(Place.AMONG_LAST_NULLS, Optional.empty());
        }
        Optional<Object> bound = RowGroupMetrics.metric(
                        order.descending() ? rows.upperBounds() : rows.lowerBounds(), id)
                .filter(this::isInOwnUnits)
                .map(bytes -> Conversions.<Object>fromByteBuffer(type(), bytes))
                .filter(this::isOrdinary);
        return mayStartWithNan || bound.isEmpty() ? Rank.FIRST : new Rank(Place.FROM_BOUND, bound);
    }

    Comparator<Rank> earliestFirst() {
        Comparator<Object> rising = Comparators.forType(type().asPrimitiveType());
        return Comparator.comparing(Rank::place)
                .thenComparing(
                        rank -> rank.bound().orElse(null),
                        Comparator.nullsFirst(order.descending() ? rising.reversed() : rising));
    }

    /** A condition for the rows that come before every row of this rank, and so tie with none. */
    Sql before(Rank rank) {
        Sql column = Sql.name(order.column().name());
        return switch (rank.place()) {
            case ANYWHERE -> Sql.of("false");
            case AMONG_LAST_NULLS -> Sql.of("? IS NOT NULL", column);
            case FROM_BOUND -> {
                Sql bound = DuckValues.literal(type(), rank.bound().orElseThrow());
                Sql earlier = order.descending() ? Sql.of("? > ?", column, bound) : Sql.of("? < ?", column, bound);
                yield order.nullsFirst() ? Sql.of("(? OR ? IS NULL)", earlier, column) : earlier;
            }
        };
    }

    /** A file from before a date became a timestamp has bounds in days. */
    private boolean isInOwnUnits(ByteBuffer bound) {
        return bound.remaining() == Long.BYTES
                || (type().typeId() != Type.TypeID.TIMESTAMP && type().typeId() != Type.TypeID.TIMESTAMP_NANO);
    }

    /** Some writers put NaN into bounds, and the ends of time have no literal. */
    private boolean isOrdinary(Object bound) {
        return switch (type().typeId()) {
            case FLOAT, DOUBLE -> !Double.isNaN(((Number) bound).doubleValue());
            case DATE -> Math.abs(((Number) bound).doubleValue()) < 1 << 30;
            case TIMESTAMP, TIMESTAMP_NANO -> Math.abs(((Number) bound).doubleValue()) < 0x1p62;
            default -> true;
        };
    }

    private Type type() {
        return order.column().type();
    }
}
