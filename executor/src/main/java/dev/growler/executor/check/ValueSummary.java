package dev.growler.executor.check;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.DuckValues;
import dev.growler.common.Sql;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * What one file holds of one field or partition value. Text counts as its bytes, which no collation can reorder.
 *
 * @param values how many are not NULL
 * @param min the least value but NaN, and {@code max} the greatest; null if there is none
 */
record ValueSummary(
        Type type,
        long values,
        long nans,
        @Nullable Object min,
        @Nullable Object max) {
    static final int COLUMNS = 4;

    /** The aggregates that {@link #read} takes, as a select list. */
    static Sql of(Type type, Sql value) {
        Sql ordered = value;
        Sql nans = Sql.number(0);
        if (type.typeId() == Type.TypeID.STRING) {
            ordered = Sql.of("encode(?)", value);
        } else if (DuckTypes.isFloating(type)) {
            ordered = Sql.of("CASE WHEN NOT isnan(?) THEN ? END", value, value);
            nans = Sql.of("count(CASE WHEN isnan(?) THEN 1 END)", value);
        }
        return Sql.of(
                "count(?), ?, ?, ?",
                value,
                nans,
                DuckValues.encode(type, Sql.of("min(?)", ordered)),
                DuckValues.encode(type, Sql.of("max(?)", ordered)));
    }

    static ValueSummary read(Type type, ResultSet row, int first) throws SQLException {
        Type compared = type.typeId() == Type.TypeID.STRING ? Types.BinaryType.get() : type;
        String min = row.getString(first + 2);
        String max = row.getString(first + 3);
        return new ValueSummary(
                compared,
                row.getLong(first),
                row.getLong(first + 1),
                min == null ? null : DuckValues.decode(compared, min),
                max == null ? null : DuckValues.decode(compared, max));
    }

    boolean reachesBelow(@Nullable ByteBuffer bound) {
        return min != null && bound != null && compare(min, bound) < 0;
    }

    boolean reachesAbove(@Nullable ByteBuffer bound) {
        return max != null && bound != null && compare(max, bound) > 0;
    }

    /** Whether each of so many rows has this value, given in the form of a bound. */
    boolean isAlways(@Nullable ByteBuffer value, long rows) {
        if (value == null) {
            return values == 0;
        }
        Object expected = Conversions.fromByteBuffer(type, value);
        if (DuckTypes.isFloating(type) && Double.isNaN(((Number) expected).doubleValue())) {
            return nans == rows;
        }
        return values == rows && nans == 0 && !reachesBelow(value) && !reachesAbove(value);
    }

    /** The two zeros are equal here, and a bound of NaN, which early writers recorded, rules nothing out. */
    private int compare(Object value, ByteBuffer stored) {
        Object bound = Conversions.fromByteBuffer(type, stored);
        if (DuckTypes.isFloating(type)) {
            double difference = ((Number) value).doubleValue() - ((Number) bound).doubleValue();
            return (int) Math.signum(difference);
        }
        return Comparators.forType(type.asPrimitiveType()).compare(value, bound);
    }
}
