package dev.growler.server.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A growing buffer, in which numbers have the network's byte order. */
public final class ByteSink {
    private static final int INITIAL_BYTES = 1 << 12;
    private static final int MOST_KEPT_BYTES = 1 << 25;
    private static final int MOST_BYTES = 1 << 30;
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final int SHORT_BYTES = 2 * Long.BYTES;
    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();

    /** The digits of 00 to 99. */
    private static final byte[] PAIRS = IntStream.range(100, 200)
            .mapToObj(number -> Integer.toString(number).substring(1))
            .collect(Collectors.joining())
            .getBytes(UTF_8);

    private byte[] bytes = new byte[INITIAL_BYTES];
    private int size;

    public int size() {
        return size;
    }

    public ByteSink int8(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
        return this;
    }

    public ByteSink int16(int value) {
        return int8(value >> 8).int8(value);
    }

    public ByteSink int32(int value) {
        reserve(Integer.BYTES);
        INTS.set(bytes, size, value);
        size += Integer.BYTES;
        return this;
    }

    public ByteSink int64(long value) {
        return int32((int) (value >> 32)).int32((int) value);
    }

    public ByteSink bytes(byte[] more) {
        return bytes(more, 0, more.length);
    }

    public ByteSink bytes(byte[] more, int offset, int length) {
        if (length <= SHORT_BYTES && offset <= more.length - SHORT_BYTES && size <= bytes.length - SHORT_BYTES) {
            // Two moves cost less than the call. What they copy beyond the length is overwritten later.
            LONGS.set(bytes, size, (long) LONGS.get(more, offset));
            LONGS.set(bytes, size + Long.BYTES, (long) LONGS.get(more, offset + Long.BYTES));
        } else {
            reserve(length);
            System.arraycopy(more, offset, bytes, size, length);
        }
        size += length;
        return this;
    }

    public ByteSink bytes(ByteBuffer more, int count) {
        reserve(count);
        more.get(bytes, size, count);
        size += count;
        return this;
    }

    public ByteSink text(String text) {
        return bytes(text.getBytes(UTF_8));
    }

    /** A text that ends with a NUL, and so cannot hold one. */
    public ByteSink string(String text) {
        return text(text.replace("\0", "\\0")).int8(0);
    }

    /** A number that is not negative, in decimal, with zeros before it up to the width. */
    public ByteSink digits(long number, int width) {
        return decimal(number, width, 0);
    }

    /** The same, with a point before so many of its last digits. */
    public ByteSink decimal(long number, int width, int scale) {
        // A bit is worth a little over three tenths of a digit.
        int guess = ((Long.SIZE - Long.numberOfLeadingZeros(number)) * 1233) >>> 12;
        int count = Math.max(width, number >= POWERS[guess] ? guess + 1 : guess) + (scale > 0 ? 1 : 0);
        reserve(count);
        byte[] into = bytes;
        int start = size;
        int at = start + count;
        long rest = number;
        if (scale > 0) {
            rest = lastDigits(rest, into, at - scale, at);
            at -= scale + 1;
            into[at] = '.';
        }
        lastDigits(rest, into, start, at);
        size = start + count;
        return this;
    }

    /** Leaves room for a length, which {@link #setLength} gives once the bytes after it are there. */
    public int skipLength() {
        return int32(0).size;
    }

    /** Sets the length before a mark to the number of bytes since, and so many more. */
    public void setLength(int mark, int more) {
        INTS.set(bytes, mark - Integer.BYTES, size - mark + more);
    }

    /** Whether any byte from an index on is one of those that the table marks. */
    public boolean holdsAny(int from, boolean[] marked) {
        for (int at = from; at < size; at++) {
            if (marked[bytes[at] & 0xFF]) {
                return true;
            }
        }
        return false;
    }

    /** Whether the bytes from an index on are just these. */
    public boolean endsAs(int from, byte[] others) {
        return size - from == others.length && Arrays.equals(bytes, from, size, others, 0, others.length);
    }

    /** Removes the bytes from an index on, and gives them. */
    public byte[] cut(int from) {
        byte[] rest = Arrays.copyOfRange(bytes, from, size);
        size = from;
        return rest;
    }

    void drainTo(OutputStream out) throws IOException {
        int count = size;
        size = 0;
        out.write(bytes, 0, count);
        if (bytes.length > MOST_KEPT_BYTES) {
            shrink();
        }
    }

    /** Gives back the memory of an empty buffer. */
    void shrink() {
        if (bytes.length > INITIAL_BYTES) {
            bytes = new byte[INITIAL_BYTES];
        }
    }

    /** Fills a range with a number's last digits, and gives the number without them. */
    private static long lastDigits(long number, byte[] into, int from, int to) {
        long rest = number;
        int at = to;
        while (at - from >= 2) {
            long next = rest / 100;
            int pair = 2 * (int) (rest - next * 100);
            into[--at] = PAIRS[pair + 1];
            into[--at] = PAIRS[pair];
            rest = next;
        }
        if (at > from) {
            into[from] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        return rest;
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            if (more > MOST_BYTES - size) {
                throw new GrowlerException(SqlState.TOO_LARGE, "A row of more than 1 GB cannot be sent");
            }
            bytes = Arrays.copyOf(bytes, (int) Math.min(MOST_BYTES, Math.max(2L * bytes.length, size + more)));
        }
    }
}
