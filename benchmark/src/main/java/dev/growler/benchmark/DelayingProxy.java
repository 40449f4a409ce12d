package dev.growler.benchmark;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/** Passes HTTP connections on to a local port. It holds each request back for a while, and counts requests and the answers' bytes. */
final class DelayingProxy implements AutoCloseable {
    final AtomicLong requests = new AtomicLong();
    final AtomicLong received = new AtomicLong();

    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    DelayingProxy(int port, Duration delay) throws IOException {
        threads.execute(() -> {
            try {
                while (true) {
                    pass(listener.accept(), new Socket(InetAddress.getLoopbackAddress(), port), delay);
                }
            } catch (IOException closed) {
                threads.shutdown();
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Whatever a client sends after an answer starts its next request. */
    private void pass(Socket client, Socket server, Duration delay) {
        var isAnswered = new AtomicBoolean(true);
        threads.execute(() -> copy(client, server, length -> {
            if (isAnswered.getAndSet(false)) {
                requests.incrementAndGet();
                LockSupport.parkNanos(delay.toNanos());
            }
        }));
        threads.execute(() -> copy(server, client, length -> {
            isAnswered.set(true);
            received.addAndGet(length);
        }));
    }

    private static void copy(Socket from, Socket to, IntConsumer beforeWrite) {
        var buffer = new byte[1 << 16];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
                beforeWrite.accept(length);
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException closed) {
            // One side has hung up, and now both have.
            return;
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
