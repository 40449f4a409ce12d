package dev.growler.server.wire;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.io.OutputStream;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Sends messages to a client. It blocks while the client does not read, and so holds up whatever makes the messages. */
public final class MessageWriter {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final String STALE_COLUMNS =
            "The types of the statement's columns have changed since it was described. Prepare it again";

    /** The messages without a body. */
    public enum Reply {
        PARSED('1'),
        BOUND('2'),
        CLOSED('3'),
        NO_DATA('n'),
        SUSPENDED('s'),
        EMPTY_QUERY('I'),
        COPY_DONE('c');
        private final char type;

        Reply(char type) {
            this.type = type;
        }
    }

    private final OutputStream out;
    private final ByteSink buffer = new ByteSink();

    /** Where the message that is being made starts, or else -1. */
    private int start = -1;

    public MessageWriter(OutputStream out) {
        this.out = out;
    }

    /** Begins a message, and drops any whose making has failed. Its body goes into the sink. */
    public ByteSink begin(char type) {
        dropUnfinished();
        start = buffer.size();
        return buffer.int8(type).int32(0);
    }

    public void end() {
        buffer.setLength(start + 1 + Integer.BYTES, Integer.BYTES);
        start = -1;
        if (buffer.size() >= BUFFER_BYTES) {
            flush();
        }
    }

    public void send(char type, Consumer<ByteSink> body) {
        body.accept(begin(type));
        end();
    }

    public void send(Reply reply) {
        send(reply.type, body -> {});
    }

    public void complete(String tag) {
        send('C', body -> body.string(tag));
    }

    public void parameter(String name, String value) {
        send('S', body -> body.string(name).string(value));
    }

    /** Starts a COPY from the client or to it. */
    public void beginCopy(boolean fromClient, boolean binary, int columns) {
        int format = binary ? 1 : 0;
        send(fromClient ? 'G' : 'H', body -> {
            body.int8(format).int16(columns);
            IntStream.range(0, columns).forEach(column -> body.int16(format));
        });
    }

    /** Tells the client that it is its turn. The status is I outside a transaction, T inside one, and E in one that has failed. */
    public void ready(char status) {
        send('Z', body -> body.int8(status));
        flush();
        buffer.shrink();
    }

    public void notice(String message) {
        report('N', "NOTICE", "00000", message, OptionalInt.empty());
    }

    public void warning(SqlState state, String message) {
        report('N', "WARNING", state.code(), message, OptionalInt.empty());
    }

    /** The failure's offset is one in this text. */
    public void error(GrowlerException failure, String sql) {
        OptionalInt position = failure.offset().stream()
                .filter(offset -> offset <= sql.length())
                .map(offset -> sql.codePointCount(0, offset) + 1)
                .findFirst();
        report('E', "ERROR", failure.state().code(), failure.getMessage(), position);
    }

    public void fatal(GrowlerException failure) {
        report('E', "FATAL", failure.state().code(), failure.getMessage(), OptionalInt.empty());
        flush();
    }

    public void flush() {
        dropUnfinished();
        try {
            buffer.drainTo(out);
        } catch (IOException e) {
            throw new Disconnect(e);
        }
    }

    private void dropUnfinished() {
        if (start >= 0) {
            buffer.cut(start);
            start = -1;
        }
    }

    private void report(char type, String severity, String code, String message, OptionalInt position) {
        send(type, body -> {
            body.int8('S')
                    .string(severity)
                    .int8('V')
                    .string(severity)
                    .int8('C')
                    .string(code)
                    .int8('M')
                    .string(message);
            position.ifPresent(at -> body.int8('P').string(Integer.toString(at)));
            // By this name of its own routine, PostgreSQL tells drivers to prepare the statement again.
            if (message.equals(STALE_COLUMNS)) {
                body.int8('R').string("RevalidateCachedQuery");
            }
            body.int8(0);
        });
    }

    public static GrowlerException staleColumns() {
        return new GrowlerException(SqlState.NOT_SUPPORTED, STALE_COLUMNS);
    }
}
