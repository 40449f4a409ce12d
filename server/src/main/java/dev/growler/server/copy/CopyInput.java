package dev.growler.server.copy;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.server.wire.ClientMessage;
import dev.growler.server.wire.Disconnect;
import dev.growler.server.wire.MessageReader;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** The bytes that a client sends after the server has begun a COPY from it. */
public final class CopyInput extends InputStream {
    private final MessageReader in;
    private final Runnable checkCancelled;
    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private boolean done;

    public CopyInput(MessageReader in, Runnable checkCancelled) {
        this.in = in;
        this.checkCancelled = checkCancelled;
    }

    @Override
    public int read() {
        return hasMore() ? Byte.toUnsignedInt(chunk.get()) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (length > 0 && !hasMore()) {
            return -1;
        }
        int count = Math.min(length, chunk.remaining());
        chunk.get(into, offset, count);
        return count;
    }

    /** The next byte, which stays to be read, or -1 at the end. */
    int peek() {
        return hasMore() ? Byte.toUnsignedInt(chunk.get(chunk.position())) : -1;
    }

    /** A client may have sent Sync or Flush before it knew that the statement was a COPY, so those count for nothing. */
    private boolean hasMore() {
        while (!chunk.hasRemaining() && !done) {
            ClientMessage message = in.next();
            checkCancelled.run();
            if (message instanceof ClientMessage.CopyData data) {
                chunk = ByteBuffer.wrap(data.bytes());
            } else if (message instanceof ClientMessage.CopyFail failure) {
                throw new GrowlerException(SqlState.CANCELLED, "The client gave up the COPY: " + failure.reason());
            } else if (message == ClientMessage.Signal.COPY_DONE) {
                done = true;
            } else if (message != ClientMessage.Signal.SYNC && message != ClientMessage.Signal.FLUSH) {
                throw new Disconnect(SqlState.PROTOCOL_VIOLATION, "The client sent another message during a COPY");
            }
        }
        return !done;
    }
}
