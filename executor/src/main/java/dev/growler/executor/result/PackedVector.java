package dev.growler.executor.result;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Values of one size in DuckDB's own layout. Each is decoded when it is asked for. */
final class PackedVector implements Vector {
    private static final long serialVersionUID = 1L;

    private final TypeKind kind;
    private final int scale;
    private final ZoneId zone;
    private final boolean[] nulls;
    private final byte[] data;
    private final int width;

    PackedVector(TypeKind kind, int scale, ZoneId zone, boolean[] nulls, byte[] data) {
        this.kind = kind;
        this.scale = scale;
        this.zone = zone;
        this.nulls = nulls;
        this.data = data;
        this.width = nulls.length == 0 ? 0 : data.length / nulls.length;
    }

    @Override
    public @Nullable Object get(int row) {
        if (nulls[row]) {
            return null;
        }
        long low = FlatColumn.low(data, width, row);
        return switch (kind) {
            case BOOLEAN -> low != 0;
            case TINYINT -> (byte) low;
            case SMALLINT -> (short) low;
            case INTEGER -> (int) low;
            case BIGINT -> low;
            case HUGEINT -> new BigInteger(bigEndian(high(row), low));
            case UTINYINT -> (short) (low & 0xFF);
            case USMALLINT -> (int) (low & 0xFFFF);
            case UINTEGER -> low & 0xFFFF_FFFFL;
            case UBIGINT -> new BigInteger(1, bigEndian(0, low));
            case UHUGEINT -> new BigInteger(1, bigEndian(high(row), low));
            case FLOAT -> Float.intBitsToFloat((int) low);
            case DOUBLE -> Double.longBitsToDouble(low);
            case DECIMAL -> decimal(row, low);
            // DuckDB flips the first bit, so that UUIDs sort as signed numbers.
            case UUID -> new UUID(high(row) ^ Long.MIN_VALUE, low);
            case DATE -> PackedTimes.date((int) low);
            case TIME -> PackedTimes.time(low, MICROSECONDS);
            case TIME_NS -> PackedTimes.time(low, NANOSECONDS);
            case TIME_WITH_TIME_ZONE -> PackedTimes.timeWithOffset(low);
            case TIMESTAMP_S -> PackedTimes.timestamp(low, SECONDS);
            case TIMESTAMP_MS -> PackedTimes.timestamp(low, MILLISECONDS);
            case TIMESTAMP -> PackedTimes.timestamp(low, MICROSECONDS);
            case TIMESTAMP_NS -> PackedTimes.timestamp(low, NANOSECONDS);
            case TIMESTAMP_WITH_TIME_ZONE -> PackedTimes.instant(low, zone);
            default -> throw new IllegalStateException(kind + " has no packed layout");
        };
    }

    @Override
    public FlatColumn flat() {
        return new FlatColumn(nulls, data, width, new int[0]);
    }

    private BigDecimal decimal(int row, long low) {
        boolean fitsLong = width <= Long.BYTES || high(row) == low >> 63;
        return fitsLong
                ? BigDecimal.valueOf(low, scale)
                : new BigDecimal(new BigInteger(bigEndian(high(row), low)), scale);
    }

    private long high(int row) {
        return FlatColumn.low(data, Long.BYTES, 2 * row + 1);
    }

    private static byte[] bigEndian(long high, long low) {
        return ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
    }
}
