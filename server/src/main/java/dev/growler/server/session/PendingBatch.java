package dev.growler.server.session;

import dev.growler.executor.Prepared;
import dev.growler.parser.lexer.Tokens;
import dev.growler.server.command.ClientCommand;
import dev.growler.server.wire.ClientMessage;
import dev.growler.server.wire.MessageWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Executions of one change that a client sends without waiting, as drivers do for a batch. They run together, and so make one
 * snapshot. The replies to the messages among them wait too, to keep their order.
 */
final class PendingBatch {
    private static final int MOST_ENTRIES = 100_000;

    private record Entry(Portal portal, List<MessageWriter.Reply> replies) {}

    private final ClientState client;
    private final List<Entry> entries = new ArrayList<>();
    private long bytes;

    PendingBatch(ClientState client) {
        this.client = client;
    }

    /** Whether a portal can wait for others of its statement. */
    static boolean takes(Portal portal) {
        return portal.answer().isEmpty()
                && !portal.values().isEmpty()
                && portal.statement().command().orElse(null) instanceof ClientCommand.Passed passed
                && passed.effect() == ClientCommand.Effect.CHANGE_OF_ROWS
                && passed.statement().yields() == Prepared.Yields.NO_ROWS;
    }

    void add(Portal portal) {
        portal.answerWith(Answer.of("", 0));
        entries.add(new Entry(portal, new ArrayList<>()));
    }

    /** Sends a reply, after those of the executions that wait. */
    void reply(MessageWriter.Reply reply) {
        if (entries.isEmpty()) {
            client.out().send(reply);
        } else {
            entries.get(entries.size() - 1).replies().add(reply);
        }
    }

    /** The text of the statement that must run before this message is handled, if there is one. */
    Optional<String> dueBefore(ClientMessage message) {
        if (entries.isEmpty()) {
            return Optional.empty();
        }
        if (message instanceof ClientMessage.Bind bind) {
            bytes += bind.values().stream()
                    .mapToLong(value -> value == null ? 0 : value.length)
                    .sum();
        }
        String sql = entries.get(0).portal().statement().sql();
        boolean joins = entries.size() < MOST_ENTRIES
                && bytes < client.mostMessageBytes()
                && subjectOf(message).filter(sql::equals).isPresent();
        return joins ? Optional.empty() : Optional.of(sql);
    }

    /** @param hasMore whether the client has sent more statements with them */
    void run(boolean hasMore) {
        List<Entry> due = List.copyOf(entries);
        discard();
        var command =
                (ClientCommand.Passed) due.get(0).portal().statement().command().orElseThrow();
        Optional<long[]> counts = Optional.empty();
        if (due.size() > 1) {
            client.transaction().enter(true, hasMore);
            counts = client.session()
                    .executeBatch(
                            command.statement(),
                            due.stream().map(entry -> entry.portal().values()).toList());
        }
        String tag = new Tokens(command.statement().text()).keyword(0);
        for (int i = 0; i < due.size(); i++) {
            Answer answer = counts.isPresent()
                    ? Answer.of(tag, counts.get()[i])
                    : command.accept(new CommandRun(client, due.get(i).portal(), hasMore || due.size() > 1));
            due.get(i).portal().answerWith(answer);
            client.out().complete(answer.completion(0));
            due.get(i).replies().forEach(client.out()::send);
        }
    }

    void discard() {
        entries.clear();
        bytes = 0;
    }

    /** The text of the statement that a message prepares, binds, describes as a portal or executes. */
    private Optional<String> subjectOf(ClientMessage message) {
        if (message instanceof ClientMessage.Parse parse) {
            return Optional.of(parse.sql());
        } else if (message instanceof ClientMessage.Bind bind) {
            return client.statements().find(bind.statement()).map(ParsedCommand::sql);
        }
        Optional<String> portal = message instanceof ClientMessage.Execute execute
                ? Optional.of(execute.portal())
                : message instanceof ClientMessage.Describe describe && describe.isPortal()
                        ? Optional.of(describe.name())
                        : Optional.empty();
        return portal.flatMap(client.portals()::find)
                .filter(PendingBatch::takes)
                .map(found -> found.statement().sql());
    }
}
