package dev.growler.server;

import dev.growler.server.auth.Tls;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A client's socket, which tells how long the server has been waiting for that client. */
final class WatchedSocket {
    private static final int WRITE_BYTES = 1 << 18;

    private final Socket plain;
    private volatile Socket socket;
    private volatile @Nullable Thread owner;
    private volatile boolean waiting;
    private volatile long waitingSince;

    WatchedSocket(Socket plain) {
        this.plain = plain;
        this.socket = plain;
    }

    /** Makes the calling thread the one whose waiting counts. */
    void open() throws IOException {
        owner = Thread.currentThread();
        plain.setTcpNoDelay(true);
        plain.setKeepAlive(true);
    }

    void encrypt(Tls tls) throws IOException {
        socket = tls.over(plain);
    }

    boolean isEncrypted() {
        return !socket.equals(plain);
    }

    Socket socket() {
        return socket;
    }

    Duration waited() {
        return waiting ? Duration.ofNanos(System.nanoTime() - waitingSince) : Duration.ZERO;
    }

    InputStream input() throws IOException {
        return new FilterInputStream(socket.getInputStream()) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (!Thread.currentThread().equals(owner)) {
                    return in.read(into, offset, length);
                }
                beginWait();
                try {
                    return in.read(into, offset, length);
                } finally {
                    waiting = false;
                }
            }
        };
    }

    OutputStream output() throws IOException {
        return new FilterOutputStream(socket.getOutputStream()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try {
                    for (int done = 0; done < length; done += WRITE_BYTES) {
                        beginWait();
                        out.write(bytes, offset + done, Math.min(WRITE_BYTES, length - done));
                    }
                } finally {
                    waiting = false;
                }
            }
        };
    }

    /** Makes a read end as if the client had gone, but leaves the way open for a last word. */
    void stopReading() {
        try {
            plain.shutdownInput();
        } catch (IOException e) {
            close();
        }
    }

    /** It closes the plain socket, since TLS would wait for a client that does not read. */
    void close() {
        try {
            plain.close();
        } catch (IOException e) {
            // Nothing more is wanted of it.
        }
    }

    private void beginWait() {
        waitingSince = System.nanoTime();
        waiting = true;
    }
}
