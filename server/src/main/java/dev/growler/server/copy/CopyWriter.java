package dev.growler.server.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.executor.result.FetchedRow;
import dev.growler.server.types.RowFields;
import dev.growler.server.types.WireColumn;
import dev.growler.server.types.WireType;
import dev.growler.server.wire.ByteSink;
import dev.growler.server.wire.MessageWriter;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Sends rows to the client as the data of a COPY, a message for each. */
public final class CopyWriter {
    private static final String CONTROLS = "\b\f\n\r\t\013\\";
    private static final byte[] END = {'\\', '.'};
    private static final Set<WireType> PLAIN_TYPES =
            EnumSet.of(WireType.INT2, WireType.INT4, WireType.INT8, WireType.NUMERIC, WireType.DATE);
    private static final String ESCAPES = "bfnrtv\\";

    private final CopyFormat format;
    private final MessageWriter out;
    private final RowFields fields;

    /** The bytes that a field cannot have as they are. */
    private final boolean[] special = new boolean[256];

    private final BitSet quoted;

    /** The columns of integers, decimals and dates, which need no look for such bytes. */
    private final boolean[] plain;

    private final byte[] absent;
    private boolean hasBegun;

    /** Begins the COPY. */
    public CopyWriter(CopyFormat format, List<WireColumn> columns, RowFields fields, MessageWriter out) {
        this.format = format;
        this.out = out;
        this.fields = fields;
        this.quoted = format.forced("force_quote", columns);
        (format.kind() == CopyFormat.Kind.CSV ? "\n\r" + (char) format.quote() : CONTROLS)
                .chars()
                .forEach(next -> special[next] = true);
        special[format.delimiter()] = true;
        this.plain = new boolean[columns.size()];
        boolean fitsPlainTypes = "0123456789.- BCinfty".chars().noneMatch(next -> special[next])
                && !format.absent().matches("[-.\\d]+( BC)?|-?infinity");
        for (int i = 0; i < plain.length; i++) {
            plain[i] = fitsPlainTypes
                    && !quoted.get(i)
                    && !columns.get(i).type().isArray()
                    && PLAIN_TYPES.contains(columns.get(i).type().base());
        }

        this.absent = format.absent().getBytes(UTF_8);
        out.beginCopy(false, format.isBinary(), columns.size());
        if (format.header() == CopyFormat.Header.TRUE) {
            out.send('d', line -> {
                for (int i = 0; i < fields.count(); i++) {
                    int start = line.size();
                    protect(line.text(columns.get(i).name()), start, false);
                    endField(i, line);
                }
            });
        }
    }

    public void sendRow(FetchedRow row) {
        if (format.isBinary()) {
            fields.writeSized(row, beginTuple());
        } else {
            ByteSink line = out.begin('d');
            for (int i = 0; i < fields.count(); i++) {
                int start = line.size();
                if (!fields.write(row, i, line)) {
                    line.bytes(absent);
                } else if (!plain[i]) {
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
        line.int8(column == fields.count() - 1 ? '\n' : format.delimiter());
    }

    /** Quotes or escapes the field at the end of the line, if a reader could take any of it for something else. */
    private void protect(ByteSink line, int start, boolean always) {
        boolean isPlain = !line.holdsAny(start, special);
        if (format.kind() != CopyFormat.Kind.CSV) {
            if (!isPlain) {
                escape(line.cut(start), line);
            }
        } else if (always
                || !isPlain
                || line.endsAs(start, absent)
                || (fields.count() == 1 && line.endsAs(start, END))) {
            quote(line.cut(start), line);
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
