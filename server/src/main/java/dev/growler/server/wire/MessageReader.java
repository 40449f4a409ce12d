package dev.growler.server.wire;

import dev.growler.common.Sizes;
import dev.growler.common.SqlState;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Cuts what a client sends into messages. A message past the limit is refused by its length, and memory grows only with the bytes that arrive. */
public final class MessageReader {
    private static final int MOST_BYTES_BEFORE_LOGIN = 10_000;

    private final DataInputStream in;
    private final long mostBytes;
    private final Lock reading = new ReentrantLock();
    private @Nullable ClientMessage ahead;

    public MessageReader(InputStream in, long mostBytes) {
        this.in = new DataInputStream(new BufferedInputStream(in));
        this.mostBytes = mostBytes;
    }

    /** A packet that opens a connection. It has no type. Nothing after it is read, as that may belong to TLS. */
    public static ByteSource opening(InputStream unbuffered) {
        try {
            return beforeLogin(new DataInputStream(unbuffered));
        } catch (IOException e) {
            throw new Disconnect(e);
        }
    }

    /** The client's next step in proving who it is. */
    public ByteSource proof() {
        try {
            if (in.readUnsignedByte() != 'p') {
                throw new Disconnect(SqlState.PROTOCOL_VIOLATION, "The client must log in first");
            }
            return beforeLogin(in);
        } catch (IOException e) {
            throw new Disconnect(e);
        }
    }

    public ClientMessage next() {
        ClientMessage message = peek();
        ahead = null;
        return message;
    }

    /** Waits for the next message, and leaves it there. */
    public ClientMessage peek() {
        if (ahead == null) {
            reading.lock();
            try {
                int type = in.readUnsignedByte();
                ahead = ClientMessage.decode(type, body(in, mostBytes));
            } catch (IOException e) {
                throw new Disconnect(e);
            } finally {
                reading.unlock();
            }
        }
        return ahead;
    }

    /** Whether the client has closed the socket that this reads. Any thread may ask, and waits a millisecond at most. */
    public boolean hasLostClient(Socket socket) {
        if (!reading.tryLock()) {
            return false;
        }
        try {
            socket.setSoTimeout(1);
            try {
                in.mark(1);
                boolean ended = in.read() < 0;
                in.reset();
                return ended;
            } finally {
                socket.setSoTimeout(0);
            }
        } catch (IOException e) {
            return !(e instanceof SocketTimeoutException);
        } finally {
            reading.unlock();
        }
    }

    private static ByteSource beforeLogin(DataInputStream in) throws IOException {
        return new ByteSource(body(in, MOST_BYTES_BEFORE_LOGIN), SqlState.PROTOCOL_VIOLATION, "The client's login");
    }

    private static byte[] body(DataInputStream in, long limit) throws IOException {
        int length = in.readInt();
        if (length < Integer.BYTES) {
            throw new Disconnect(SqlState.PROTOCOL_VIOLATION, "The client does not speak PostgreSQL's protocol");
        } else if (length > limit) {
            throw new Disconnect(
                    SqlState.TOO_LARGE,
                    "A message of %s is past the server's limit of %s"
                            .formatted(Sizes.print(length), Sizes.print(limit)));
        }
        byte[] body = in.readNBytes(length - Integer.BYTES);
        if (body.length < length - Integer.BYTES) {
            throw new EOFException();
        }
        return body;
    }
}
