package dev.growler.server.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sizes;
import dev.growler.common.SqlState;
import dev.growler.server.types.WireColumn;
import dev.growler.server.wire.ByteSink;
import dev.growler.server.wire.ByteSource;
import dev.growler.server.wire.Disconnect;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Cuts the data of a COPY into rows of fields. A field is null for NULL. */
final class CopyReader {
    private static final String ESCAPES = "bfnrtv";
    private static final String CONTROLS = "\b\f\n\r\t\013";

    private final CopyFormat format;
    private final CopyInput in;
    private final long mostBytes;
    private final byte[] absent;
    private final BitSet neverNull;
    private final BitSet nullIfQuoted;
    private final ByteSink field = new ByteSink();

    /** A field of the text format before its escapes are read. */
    private final ByteSink written = new ByteSink();

    private long rowBytes;
    private boolean isQuoted;

    CopyReader(CopyFormat format, List<WireColumn> columns, CopyInput in, long mostBytes) {
        this.format = format;
        this.in = in;
        this.mostBytes = mostBytes;
        this.absent = format.absent().getBytes(UTF_8);
        this.neverNull = format.forced("force_not_null", columns);
        this.nullIfQuoted = format.forced("force_null", columns);
    }

    /** Reads what comes before the rows of the binary format. */
    void readSignature() {
        ByteSource header = binary(CopyFormat.SIGNATURE.length() + 2 * Integer.BYTES);
        if (!Arrays.equals(
                        header.bytes(CopyFormat.SIGNATURE.length()),
                        CopyFormat.SIGNATURE.getBytes(StandardCharsets.ISO_8859_1))
                || header.int32() >>> Short.SIZE != 0) {
            throw invalid("it is not in PostgreSQL's binary format");
        }
        binary(header.int32());
    }

    /** Empty after the last row. It reads no more than one field past this many. */
    Optional<List<byte @Nullable []>> next(int fields) {
        rowBytes = 0;
        if (in.peek() < 0) {
            return Optional.empty();
        }
        Optional<List<byte @Nullable []>> row = format.isBinary() ? tuple(fields) : line(fields);
        if (row.isEmpty() && in.peek() >= 0) {
            throw invalid("it goes on after the mark of its end");
        }
        return row;
    }

    private Optional<List<byte @Nullable []>> tuple(int most) {
        short count = binary(Short.BYTES).int16();
        List<byte @Nullable []> fields = new ArrayList<>();
        while (fields.size() < Math.min(count, most + 1)) {
            int length = binary(Integer.BYTES).int32();
            fields.add(length == -1 ? null : bytes(length));
        }
        return count == -1 ? Optional.empty() : Optional.of(fields);
    }

    private ByteSource binary(int count) {
        return new ByteSource(bytes(count), SqlState.INVALID_COPY_DATA, "The data");
    }

    private byte[] bytes(int count) {
        count(Integer.toUnsignedLong(count));
        try {
            byte[] bytes = in.readNBytes(count);
            if (bytes.length < count) {
                throw invalid("it ends within a row");
            }
            return bytes;
        } catch (IOException e) {
            throw new Disconnect(e);
        }
    }

    private Optional<List<byte @Nullable []>> line(int most) {
        List<byte @Nullable []> fields = new ArrayList<>();
        int end;
        do {
            isQuoted = false;
            end = format.kind() == CopyFormat.Kind.CSV ? csvField() : textField();
            byte[] value = field.cut(0);
            byte[] spelling = format.kind() == CopyFormat.Kind.CSV ? value : written.cut(0);
            if (end == '\r' && in.peek() == '\n') {
                in.read();
            }
            if (fields.isEmpty()
                    && end != format.delimiter()
                    && !isQuoted
                    && spelling.length == 2
                    && spelling[0] == '\\'
                    && spelling[1] == '.') {
                return Optional.empty();
            }
            boolean mayBeNull = isQuoted ? nullIfQuoted.get(fields.size()) : !neverNull.get(fields.size());
            fields.add(mayBeNull && Arrays.equals(spelling, absent) ? null : value);
        } while (end == format.delimiter() && fields.size() <= most);
        return Optional.of(fields);
    }

    /** Reads a field, and gives what has ended it. */
    private int csvField() {
        int next = take();
        for (; !endsField(next); next = take()) {
            if (next == format.quote()) {
                quotedPart();
            } else {
                field.int8(next);
            }
        }
        return next;
    }

    private void quotedPart() {
        isQuoted = true;
        while (true) {
            int next = take();
            if (next < 0) {
                throw invalid("a quoted field has no end");
            } else if (next == format.escape() && (in.peek() == format.quote() || in.peek() == format.escape())) {
                field.int8(take());
            } else if (next == format.quote()) {
                return;
            } else {
                field.int8(next);
            }
        }
    }

    private int textField() {
        int next = take();
        for (; !endsField(next); next = take()) {
            written.int8(next);
            field.int8(next == '\\' ? escaped() : next);
        }
        return next;
    }

    private int escaped() {
        if (Character.digit(in.peek(), 8) >= 0) {
            return number(8, 3);
        }
        int next = take();
        if (next < 0) {
            throw invalid("it ends with a backslash");
        }
        written.int8(next);
        if (next == 'x' && Character.digit(in.peek(), 16) >= 0) {
            return number(16, 2);
        }
        return ESCAPES.indexOf(next) < 0 ? next : CONTROLS.charAt(ESCAPES.indexOf(next));
    }

    private int number(int radix, int mostDigits) {
        int value = 0;
        for (int i = 0; i < mostDigits && Character.digit(in.peek(), radix) >= 0; i++) {
            written.int8(in.peek());
            value = value * radix + Character.digit(take(), radix);
        }
        return value;
    }

    private boolean endsField(int next) {
        return next < 0 || next == format.delimiter() || next == '\n' || next == '\r';
    }

    private int take() {
        count(1);
        return in.read();
    }

    private void count(long bytes) {
        rowBytes += bytes;
        if (rowBytes > mostBytes) {
            throw new GrowlerException(
                    SqlState.TOO_LARGE, "The row is past the server's limit of " + Sizes.print(mostBytes));
        }
    }

    private static GrowlerException invalid(String reason) {
        return new GrowlerException(SqlState.INVALID_COPY_DATA, "The data is malformed: " + reason);
    }
}
