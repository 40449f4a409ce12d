package dev.growler.server.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.server.types.RowValues;
import dev.growler.server.types.ValueWriter;
import dev.growler.server.types.WireColumn;
import dev.growler.server.wire.ByteSink;
import dev.growler.server.wire.MessageWriter;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** Sends rows to the client as the data of a COPY, a message for each. */
public final class CopyWriter implements Consumer<RowValues> {
    private static final String CONTROLS = "\b\f\n\r\t\013\\";
    private static final String ESCAPES = "bfnrtv\\";

    private final CopyFormat format;
    private final MessageWriter out;
    private final ValueWriter[] writers;
    private final BitSet quoted;
    private final byte[] absent;
    private boolean hasBegun;

    /** Begins the COPY. */
    public CopyWriter(CopyFormat format, List<WireColumn> columns, MessageWriter out) {
        this.format = format;
        this.out = out;
        this.writers = columns.stream()
                .map(column -> ValueWriter.of(column.type(), format.isBinary()))
                .toArray(ValueWriter[]::new);
        this.quoted = format.forced("force_quote", columns);
        this.absent = format.absent().getBytes(UTF_8);
        out.beginCopy(false, format.isBinary(), columns.size());
        if (format.header() == CopyFormat.Header.TRUE) {
            out.send('d', line -> {
                for (int i = 0; i < writers.length; i++) {
                    int start = line.size();
                    protect(line.text(columns.get(i).name()), start, false);
                    endField(i, line);
                }
            });
        }
    }

    @Override
    public void accept(RowValues row) {
        if (format.isBinary()) {
            ByteSink tuple = beginTuple().int16(writers.length);
            for (int i = 0; i < writers.length; i++) {
                writers[i].writeSized(row.value(i), tuple);
            }
        } else {
            ByteSink line = out.begin('d');
            for (int i = 0; i < writers.length; i++) {
                Object value = row.value(i);
                if (value == null) {
                    line.bytes(absent);
                } else {
                    int start = line.size();
                    writers[i].write(value, line);
                    protect(line, start, quoted.get(i));
                }
                endField(i, line);
            }
        }
        out.end();
    }

    public void finish() {
        if (format.isBinary()) {
            beginTuple().int16(-1);
            out.end();
        }
        out.send(MessageWriter.Reply.COPY_DONE);
    }

    /** Clients expect the binary header in one message with the first row. */
    private ByteSink beginTuple() {
        ByteSink tuple = out.begin('d');
        if (!hasBegun) {
            hasBegun = true;
            tuple.bytes(CopyFormat.SIGNATURE.getBytes(StandardCharsets.ISO_8859_1))
                    .int32(0)
                    .int32(0);
        }
        return tuple;
    }

    private void endField(int column, ByteSink line) {
        line.int8(column == writers.length - 1 ? '\n' : format.delimiter());
    }

    /** Quotes or escapes the field at the end of the line, if a reader could take any of it for something else. */
    private void protect(ByteSink line, int start, boolean always) {
        boolean isCsv = format.kind() == CopyFormat.Kind.CSV;
        boolean isPlain = !always;
        boolean isLikeNull = line.size() - start == absent.length;
        for (int at = start; at < line.size(); at++) {
            byte next = line.at(at);
            isPlain &= next != format.delimiter()
                    && (isCsv ? next != format.quote() && next != '\n' && next != '\r' : CONTROLS.indexOf(next) < 0);
            isLikeNull = isLikeNull && next == absent[at - start];
        }
        boolean isLikeEnd =
                writers.length == 1 && line.size() - start == 2 && line.at(start) == '\\' && line.at(start + 1) == '.';
        if (isCsv && (!isPlain || isLikeNull || isLikeEnd)) {
            quote(line.cut(start), line);
        } else if (!isPlain) {
            escape(line.cut(start), line);
        }
    }

    private void quote(byte[] field, ByteSink line) {
        line.int8(format.quote());
        for (byte next : field) {
            (next == format.quote() || next == format.escape() ? line.int8(format.escape()) : line).int8(next);
        }
        line.int8(format.quote());
    }

    private void escape(byte[] field, ByteSink line) {
        for (byte next : field) {
            int control = CONTROLS.indexOf(next);
            (control >= 0 || next == format.delimiter() ? line.int8('\\') : line)
                    .int8(control >= 0 ? ESCAPES.charAt(control) : next);
        }
    }
}
