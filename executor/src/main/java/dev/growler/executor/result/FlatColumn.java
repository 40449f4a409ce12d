package dev.growler.executor.result;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A column of the rows that were fetched together, for a reader that wants no object for each value. */
public final class FlatColumn {
    private static final VarHandle SHORTS = view(short[].class);
    private static final VarHandle INTS = view(int[].class);
    private static final VarHandle LONGS = view(long[].class);

    private final boolean[] nulls;
    private final byte[] data;
    private final int width;
    private final int[] offsets;

    /** Its values have either one width or offsets. */
    FlatColumn(boolean[] nulls, byte[] data, int width, int[] offsets) {
        this.nulls = nulls;
        this.data = data;
        this.width = width;
        this.offsets = offsets;
    }

    public boolean isNull(int row) {
        return nulls[row];
    }

    /** A signed integer, a decimal of up to 18 digits or a date, as DuckDB stores it. */
    public long bits(int row) {
        return low(data, width, row);
    }

    /** All its texts in UTF-8, which must not be changed. */
    public byte[] texts() {
        return data;
    }

    /** Where a row's text starts among them, and so where the one before ends. */
    public int start(int row) {
        return offsets[row];
    }

    /** The value with its sign extended, or the lower half of one of 16 bytes. */
    static long low(byte[] data, int width, int row) {
        return switch (width) {
            case Byte.BYTES -> data[row];
            case Short.BYTES -> (short) SHORTS.get(data, row * width);
            case Integer.BYTES -> (int) INTS.get(data, row * width);
            default -> (long) LONGS.get(data, row * width);
        };
    }

    private static VarHandle view(Class<?> arrayClass) {
        return MethodHandles.byteArrayViewVarHandle(arrayClass, ByteOrder.nativeOrder());
    }
}
