package dev.growler.server;

import dev.growler.cluster.ClusterWork;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.Engine;
import dev.growler.ingest.IngestHandlers;
import dev.growler.server.catalog.ObjectIds;
import dev.growler.server.session.SharedState;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves one warehouse to PostgreSQL's clients. Each client has a thread and a session of the engine. */
public final class Server implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);
    private static final long WATCH_MILLIS = 100;

    /** Beyond its clients, it has room for so many connections that have yet to log in. */
    private static final int MOST_STRANGERS = 200;

    /** How long a statement that has been cancelled gets to take back its files. */
    private static final Duration LAST_CHANCE = Duration.ofSeconds(10);

    private final ServerOptions options;
    private final ServerSocket listener;
    private final Housekeeper housekeeper;
    private final SharedState shared;
    private final Admissions admissions;
    private final Set<ClientConnection> connections = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService watcher =
            Executors.newSingleThreadScheduledExecutor(task -> daemon(task, "growler-watcher"));

    /**
     * Opens the warehouse and starts to listen.
     *
     * @param complaints hears of the work in the background that fails
     */
    public Server(ServerOptions options, Consumer<String> complaints) {
        var engine = new Engine(new IngestHandlers(), ClusterWork::of);
        this.options = options;
        this.housekeeper = new Housekeeper(engine.open(options.target(), options.properties()), complaints);
        try {
            this.listener = new ServerSocket(
                    options.address().getPort(),
                    MOST_STRANGERS,
                    options.address().getAddress());
        } catch (IOException e) {
            housekeeper.close();
            throw new GrowlerException(
                    SqlState.CANNOT_CONNECT,
                    "Cannot listen on %s:%d: %s"
                            .formatted(
                                    options.address().getHostString(),
                                    options.address().getPort(),
                                    e.getMessage()),
                    e);
        }
        this.shared = new SharedState(
                engine,
                options.target(),
                options.properties(),
                new ObjectIds(),
                housekeeper::take,
                options.limits().messageBytes(),
                options.version());
        this.admissions = new Admissions(options.limits().connections());
        var unused = watcher.scheduleWithFixedDelay(this::watch, WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
        daemon(this::accept, "growler-listener").start();
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Waits until the upkeep that clients' commits have called for so far is done. */
    public void awaitUpkeep() {
        housekeeper.awaitUpkeep();
    }

    /** Takes no more clients, and lets those with a statement or a transaction finish. After the time for draining, they are rolled back. */
    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            LOG.warn("Cannot stop listening", e);
        }
        awaitClients(options.limits().drain());
        connections.forEach(ClientConnection::shutDown);
        awaitClients(LAST_CHANCE);
        watcher.shutdown();
        housekeeper.close();
    }

    static Thread daemon(Runnable task, String name) {
        var thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                serve(listener.accept());
            } catch (IOException | OutOfMemoryError e) {
                if (!listener.isClosed()) {
                    LOG.warn("Cannot take a connection", e);
                    pause();
                }
            }
        }
    }

    private void serve(Socket socket) throws IOException {
        if (connections.size() - MOST_STRANGERS >= options.limits().connections()) {
            socket.close();
            return;
        }
        var connection = new ClientConnection(socket, options, shared, admissions);
        connections.add(connection);
        daemon(
                        () -> {
                            try {
                                connection.run();
                            } finally {
                                connections.remove(connection);
                            }
                        },
                        "growler-client")
                .start();
    }

    private void watch() {
        for (ClientConnection connection : connections) {
            try {
                connection.watch(listener.isClosed());
            } catch (RuntimeException | OutOfMemoryError e) {
                LOG.warn("Cannot watch a connection", e);
            }
        }
    }

    private void awaitClients(Duration patience) {
        for (Instant end = Instant.now().plus(patience);
                !connections.isEmpty() && Instant.now().isBefore(end); ) {
            pause();
        }
    }

    private static void pause() {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(WATCH_MILLIS) / 2);
    }
}
