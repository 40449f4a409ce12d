package dev.growler.server.session;

import dev.growler.executor.result.FetchedRow;
import dev.growler.server.types.RowFields;
import dev.growler.server.wire.ByteSink;
import dev.growler.server.wire.ClientMessage;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The first rows of a chunk as the bodies of their messages. They are made while the client is still busy with earlier rows. */
final class EncodedRows {
    static final EncodedRows NONE = new EncodedRows(ClientMessage.Formats.TEXT);

    private static final int MOST_BYTES = 4 << 20;

    private final ClientMessage.Formats formats;
    private final List<byte[]> bodies = new ArrayList<>();
    private @Nullable FetchedRow first;

    private EncodedRows(ClientMessage.Formats formats) {
        this.formats = formats;
    }

    /** Encodes rows until they are waited for. */
    static EncodedRows of(
            Iterator<FetchedRow> rows, RowFields fields, ClientMessage.Formats formats, BooleanSupplier isAwaited) {
        var encoded = new EncodedRows(formats);
        var body = new ByteSink();
        for (long bytes = 0; bytes < MOST_BYTES && !isAwaited.getAsBoolean() && rows.hasNext(); ) {
            FetchedRow row = rows.next();
            fields.writeSized(row, body);
            bytes += body.size();
            encoded.bodies.add(body.cut(0));
            if (encoded.first == null) {
                encoded.first = row;
            }
        }
        return encoded;
    }

    /** Null unless it has this row in these formats. Each FETCH may choose others. */
    byte @Nullable [] bodyOf(FetchedRow row, ClientMessage.Formats wanted) {
        return first != null && row.wasFetchedWith(first) && row.index() < bodies.size() && formats.equals(wanted)
                ? bodies.get(row.index())
                : null;
    }
}
