package dev.growler.server.session;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.server.wire.ClientMessage;
import dev.growler.server.wire.Disconnect;
import dev.growler.server.wire.MessageReader;
import dev.growler.server.wire.MessageWriter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the messages of one client, from its login until it leaves, and keeps in step with it after a failure. */
public final class Dialogue implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Dialogue.class);

    private final ClientState client;
    private final MessageReader in;
    private final MessageWriter out;
    private final MessageRun answers;

    /** After a failure in the extended protocol, nothing counts until Sync. */
    private boolean skipping;

    private volatile boolean inTransaction;

    public Dialogue(SharedState shared, Login login, MessageReader in, MessageWriter out, Cancellable cancellable) {
        var session = new ClientSession(shared, login, out, cancellable);
        var portals = new Portals();
        this.in = in;
        this.out = out;
        this.client = new ClientState(
                in,
                out,
                session,
                new TransactionBlock(session, portals),
                new ParsedCommands(shared.mostMessageBytes()),
                portals,
                cancellable,
                shared.mostMessageBytes());
        this.answers = new MessageRun(client);
    }

    /** Returns when the client says goodbye, and throws {@link Disconnect} if it ends otherwise. */
    public void run() {
        ready();
        for (ClientMessage message = in.next(); message != ClientMessage.Signal.TERMINATE; message = in.next()) {
            // What is left of a COPY that has failed does not make the client busy.
            if (!message.belongsToCopy() && (!skipping || message == ClientMessage.Signal.SYNC)) {
                answer(message);
            }
        }
    }

    /** Whether the client has a transaction open, or has asked for something that is not finished. Any thread may ask. */
    public boolean hasUnfinishedWork() {
        return inTransaction || client.cancellable().isBusy();
    }

    @Override
    public void close() {
        try (ClientSession session = client.session()) {
            client.portals().closeNamed();
            client.portals().close("");
        }
    }

    private void answer(ClientMessage message) {
        client.cancellable().begin();
        try {
            answers.answer(message);
            if (message == ClientMessage.Signal.FLUSH) {
                flush();
            }
            skipping = false;
        } catch (Disconnect e) {
            throw e;
        } catch (RuntimeException e) {
            fail(e);
            skipping = !message.endsRequest();
        }
        if (message.endsRequest()) {
            ready();
        }
    }

    /** A client that has only prepared a statement may now stay idle, without ever sending Sync. */
    private void flush() {
        if (client.portals().isEmpty()) {
            inTransaction = client.transaction().isOpen();
            client.cancellable().end();
        }
        out.flush();
    }

    private void fail(RuntimeException failure) {
        if (!(failure instanceof GrowlerException)) {
            LOG.warn("A client's statement failed unexpectedly", failure);
        }
        answers.discardBatch();
        client.cancellable().end();
        out.error(
                failure instanceof GrowlerException known
                        ? known
                        : new GrowlerException(
                                SqlState.INTERNAL_ERROR,
                                "Internal error: " + failure.getClass().getName(),
                                failure),
                answers.sql());
        out.flush();
        client.transaction().fail();
    }

    private void ready() {
        inTransaction = client.transaction().isOpen();
        client.session().settings().report(out);
        client.cancellable().end();
        out.ready(client.transaction().status());
    }
}
