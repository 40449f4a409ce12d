package dev.growler.tests.catalogs;

import dev.growler.tests.Program;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/** Passes connections on to a local port, and counts the bytes that come back. */
final class Meter implements AutoCloseable {
    final AtomicLong received = new AtomicLong();

    /** While it is set, connections stay open and nothing passes. */
    volatile boolean silent;

    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();

    Meter(int port) throws IOException {
        threads.execute(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    var server = new Socket(Program.LOOPBACK, port);
                    sockets.addAll(List.of(client, server));
                    threads.execute(() -> copy(client, server, new AtomicLong()));
                    threads.execute(() -> copy(server, client, received));
                }
            } catch (IOException closed) {
                threads.shutdown();
            }
        });
    }

    String uri() {
        return "http://" + Program.HOST + ":" + listener.getLocalPort();
    }

    private void copy(Socket from, Socket to, AtomicLong count) {
        var buffer = new byte[1 << 16];
        try (from;
                to) {
            for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
                count.addAndGet(length);
                to.getOutputStream().write(buffer, 0, silent ? 0 : length);
            }
        } catch (IOException closed) {
            sockets.remove(from);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
