package dev.growler.server;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.server.auth.User;
import dev.growler.server.session.Cancellable;
import dev.growler.server.session.Dialogue;
import dev.growler.server.session.SharedState;
import dev.growler.server.wire.Disconnect;
import dev.growler.server.wire.MessageReader;
import dev.growler.server.wire.MessageWriter;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's connection, from its first byte to its end, on a thread of its own. The server's watcher ends it if it overstays. */
final class ClientConnection implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(ClientConnection.class);
    private static final Duration LOGIN_TIME = Duration.ofSeconds(30);

    /** How long a connection that is being ended has to tell its client why. */
    private static final Duration LAST_WORD = Duration.ofSeconds(2);

    private final WatchedSocket socket;
    private final ServerOptions options;
    private final SharedState shared;
    private final Admissions admissions;
    private final Cancellable cancellable = new Cancellable();
    private final long start = System.nanoTime();

    private volatile boolean isLoggedIn;
    private volatile @Nullable MessageReader reader;
    private volatile @Nullable Dialogue dialogue;
    private volatile @Nullable GrowlerException ending;
    private volatile long endingSince;

    ClientConnection(Socket socket, ServerOptions options, SharedState shared, Admissions admissions) {
        this.socket = new WatchedSocket(socket);
        this.options = options;
        this.shared = shared;
        this.admissions = admissions;
    }

    @Override
    public void run() {
        try {
            socket.open();
            serve();
        } catch (Disconnect e) {
            e.reason().or(() -> Optional.ofNullable(ending)).ifPresent(this::tell);
        } catch (GrowlerException e) {
            tell(e);
        } catch (IOException e) {
            LOG.debug("A client has gone", e);
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
            LOG.warn("A connection failed unexpectedly", e);
            tell(new GrowlerException(
                    e instanceof OutOfMemoryError ? SqlState.OUT_OF_MEMORY : SqlState.INTERNAL_ERROR,
                    "The connection failed: " + e.getClass().getName()));
        } finally {
            socket.close();
        }
    }

    /** Ends the connection if it has overstayed, or if its client has gone while a statement runs. */
    void watch(boolean isDraining) {
        Dialogue active = dialogue;
        MessageReader in = reader;
        if (ending != null) {
            cancellable.cancel();
            if (System.nanoTime() - endingSince > LAST_WORD.toNanos()) {
                socket.close();
            }
        } else if (isDraining && (active == null || !active.hasUnfinishedWork())) {
            shutDown();
        } else if (!isLoggedIn && System.nanoTime() - start > LOGIN_TIME.toNanos()) {
            end(SqlState.PROTOCOL_VIOLATION, "The client took too long to log in");
        } else if (active != null
                && active.hasUnfinishedWork()
                && socket.waited().compareTo(options.limits().idleTransaction()) > 0) {
            end(
                    SqlState.IDLE_TRANSACTION,
                    "The client was idle within a transaction or a result for too long, so that was rolled back");
        } else if (in != null && cancellable.isBusy() && in.hasLostClient(socket.socket())) {
            end(SqlState.CONNECTION_CLOSED, "The client has gone");
        }
    }

    void shutDown() {
        end(SqlState.SHUTTING_DOWN, "The server is shutting down");
    }

    private void serve() throws IOException {
        Greeting greeting = Greeting.read(socket, options.tls());
        if (greeting instanceof Greeting.Cancel cancel) {
            admissions.cancel(cancel.key());
            return;
        } else if (options.requiresTls() && !socket.isEncrypted()) {
            throw new GrowlerException(
                    SqlState.NOT_AUTHENTICATED,
                    "This server takes only connections with TLS. Set sslmode to require or verify-full");
        }
        var startup = (Greeting.Startup) greeting;
        var in = new MessageReader(socket.input(), options.limits().messageBytes());
        var out = new MessageWriter(socket.output());
        startup.negotiate(out);
        User user = options.users().authenticate(startup.user(), in, out);
        isLoggedIn = true;
        out.flush();

        long key = admissions.admit(cancellable);
        try (var opened =
                new Dialogue(shared, startup.login(user, (int) (key >> Integer.SIZE)), in, out, cancellable)) {
            out.parameter("session_authorization", user.name());
            out.send('K', body -> body.int64(key));
            reader = in;
            dialogue = opened;
            opened.run();
        } finally {
            admissions.release(key);
        }
    }

    private void end(SqlState state, String message) {
        if (ending == null) {
            endingSince = System.nanoTime();
            ending = new GrowlerException(state, message);
            cancellable.cancel();
            socket.stopReading();
        }
    }

    private void tell(GrowlerException reason) {
        LOG.info("A connection was ended: {}", reason.getMessage());
        end(reason.state(), reason.getMessage());
        try {
            new MessageWriter(socket.output()).fatal(reason);
        } catch (IOException | Disconnect e) {
            LOG.debug("The client has gone", e);
        }
    }
}
