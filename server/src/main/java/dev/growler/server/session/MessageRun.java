package dev.growler.server.session;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.server.command.ClientCommand;
import dev.growler.server.types.ClientValues;
import dev.growler.server.types.ColumnType;
import dev.growler.server.types.WireColumn;
import dev.growler.server.wire.ClientMessage;
import dev.growler.server.wire.MessageReader;
import dev.growler.server.wire.MessageWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Does what each message of a client asks for, and sends the reply. */
final class MessageRun implements ClientMessage.Visitor {
    private final ClientState client;
    private final MessageReader in;
    private final MessageWriter out;
    private final PendingBatch batch;
    private String sql = "";

    MessageRun(ClientState client) {
        this.client = client;
        this.in = client.in();
        this.out = client.out();
        this.batch = new PendingBatch(client);
    }

    void answer(ClientMessage message) {
        batch.dueBefore(message).ifPresent(text -> {
            sql = text;
            batch.run(message != ClientMessage.Signal.SYNC);
        });
        message.accept(this);
    }

    /** The text that the offset of a failure would lie in. */
    String sql() {
        return sql;
    }

    void discardBatch() {
        batch.discard();
    }

    @Override
    public void visit(ClientMessage.Parse parse) {
        sql = parse.sql();
        client.statements().add(parse, client.session()::parse);
        batch.reply(MessageWriter.Reply.PARSED);
    }

    /** The last statement is complete only once all have been committed. */
    @Override
    public void visit(ClientMessage.SimpleQuery query) {
        String text = query.sql();
        sql = text;
        client.portals().close("");
        List<ClientCommand> commands = client.session().parse(text);
        if (commands.isEmpty()) {
            out.send(MessageWriter.Reply.EMPTY_QUERY);
        }
        for (int i = 0; i < commands.size(); i++) {
            ClientCommand command = commands.get(i);
            var portal = new Portal(
                    new ParsedCommand(text, Optional.of(command)),
                    List.of(),
                    command instanceof ClientCommand.Fetch fetch
                            ? client.portals().get(fetch.cursor()).formats()
                            : ClientMessage.Formats.TEXT);
            String completion;
            try {
                start(portal, command, i < commands.size() - 1);
                columnsOf(portal).ifPresent(columns -> describe(portal, Optional.of(columns)));
                completion = send(portal, Long.MAX_VALUE).orElseThrow();
            } finally {
                portal.close();
            }
            if (i == commands.size() - 1) {
                client.transaction().endImplicit();
            }
            out.complete(completion);
        }
    }

    @Override
    public void visit(ClientMessage.Bind bind) {
        ParsedCommand statement = client.statements().get(bind.statement());
        sql = statement.sql();
        statement.command().ifPresent(client.transaction()::checkAllows);
        client.portals().checkFree(bind.portal());
        client.portals()
                .add(
                        bind.portal(),
                        new Portal(statement, statement.values(bind, client.session()), bind.resultFormats()),
                        false);
        batch.reply(MessageWriter.Reply.BOUND);
    }

    @Override
    public void visit(ClientMessage.Describe describe) {
        if (describe.isPortal()) {
            describePortal(describe.name());
        } else {
            describeStatement(client.statements().get(describe.name()));
        }
    }

    @Override
    public void visit(ClientMessage.Execute execute) {
        execute(client.portals().get(execute.portal()), execute.mostRows(), false);
    }

    @Override
    public void visit(ClientMessage.Close close) {
        if (close.isPortal()) {
            client.portals().close(close.name());
        } else {
            client.statements().remove(close.name());
        }
        out.send(MessageWriter.Reply.CLOSED);
    }

    @Override
    public void visit(ClientMessage.Signal signal) {
        if (signal == ClientMessage.Signal.SYNC) {
            client.transaction().endImplicit();
        }
    }

    @Override
    public void visit(ClientMessage.Malformed malformed) {
        throw malformed.failure();
    }

    /** A running COPY reads its own messages. Any others are left of one that has failed. */
    @Override
    public void visit(ClientMessage.CopyData data) {}

    @Override
    public void visit(ClientMessage.CopyFail failure) {}

    private void describeStatement(ParsedCommand statement) {
        sql = statement.sql();
        statement.command().ifPresent(client.transaction()::checkAllows);
        List<ColumnType> types = statement.fixTypes(client.session());
        List<@Nullable Object> nulls =
                new ArrayList<>(types.stream().map(ClientValues::absent).toList());
        // A parameter that is text only for want of a type may go with any other.
        List<@Nullable Object> untyped = new ArrayList<>(types.stream()
                .map(type -> type.equals(ColumnType.TEXT) ? null : ClientValues.absent(type))
                .toList());
        Optional<List<WireColumn>> columns = statement
                .command()
                .flatMap(command -> client.columnsOf(command, nulls)
                        .or(() -> nulls.equals(untyped) ? Optional.empty() : client.columnsOf(command, untyped)));
        out.send('t', body -> {
            body.int16(types.size());
            types.forEach(type -> body.int32(type.id()));
        });
        statement.describeAhead(columns, out);
    }

    /** Nearly always the portal is executed next. Then it is described by its result, and so planned only once. */
    private void describePortal(String name) {
        Portal portal = client.portals().get(name);
        sql = portal.statement().sql();
        if (PendingBatch.takes(portal)) {
            batch.reply(MessageWriter.Reply.NO_DATA);
        } else if (portal.answer().isEmpty()
                && portal.statement()
                        .command()
                        .filter(MessageRun::startsQuietly)
                        .isPresent()
                && in.peek() instanceof ClientMessage.Execute execute
                && execute.portal().equals(name)) {
            in.next();
            execute(portal, execute.mostRows(), true);
        } else {
            describe(
                    portal,
                    portal.answer().isPresent()
                            ? columnsOf(portal)
                            : portal.statement()
                                    .command()
                                    .flatMap(command -> client.columnsOf(command, portal.values())));
        }
    }

    /** A COPY begins to talk as it starts, and must have been described by then. */
    private static boolean startsQuietly(ClientCommand command) {
        return !(command instanceof ClientCommand.CopyIn
                || command instanceof ClientCommand.CopyOut
                || command instanceof ClientCommand.Load);
    }

    private void describe(Portal portal, Optional<List<WireColumn>> columns) {
        portal.statement().describe(columns, portal.formats(), out);
    }

    private void execute(Portal portal, long mostRows, boolean describes) {
        sql = portal.statement().sql();
        Optional<ClientCommand> command = portal.statement().command();
        if (command.isEmpty()) {
            out.send(MessageWriter.Reply.EMPTY_QUERY);
            return;
        }
        client.transaction().checkAllows(command.get());
        if (PendingBatch.takes(portal)) {
            batch.add(portal);
            return;
        }
        if (portal.answer().isEmpty()) {
            start(portal, command.get(), in.peek() != ClientMessage.Signal.SYNC);
        }
        if (describes) {
            describe(portal, columnsOf(portal));
        }
        Optional<List<WireColumn>> columns = columnsOf(portal);
        if (columns.isPresent() && portal.statement().isDescribedWithoutRows()) {
            out.complete(sendAsNotices(portal));
            return;
        }
        columns.ifPresent(portal.statement()::checkDescribed);
        send(portal, mostRows).ifPresentOrElse(out::complete, () -> out.send(MessageWriter.Reply.SUSPENDED));
    }

    private void start(Portal portal, ClientCommand command, boolean hasMore) {
        client.transaction().checkAllows(command);
        portal.answerWith(command.accept(new CommandRun(client, portal, hasMore)));
    }

    /** Those of a portal that has run. Rows that go as Arrow are a COPY to the protocol, and have none. */
    private Optional<List<WireColumn>> columnsOf(Portal portal) {
        return portal.rows().filter(rows -> !sendsArrow(portal)).map(ResultStream::columns);
    }

    private boolean sendsArrow(Portal portal) {
        return client.session().settings().wantsArrow()
                && portal.answer()
                        .filter(answer ->
                                answer.rows().isPresent() && answer.fetched().isEmpty())
                        .isPresent();
    }

    private Optional<String> send(Portal portal, long mostRows) {
        return sendsArrow(portal)
                ? Optional.of(portal.answer()
                        .orElseThrow()
                        .completion(portal.rows().orElseThrow().sendAsArrow(out)))
                : portal.send(mostRows, out);
    }

    /** Only running some statements, such as CALL, tells that they report rows. A client that has asked before expects none. */
    private String sendAsNotices(Portal portal) {
        Answer answer = portal.answer().orElseThrow();
        if (answer.tag().equals("SELECT")) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "The columns of this query depend on its parameters. Cast those, as in $1::INTEGER");
        }
        ResultStream rows = portal.rows().orElseThrow();
        rows.send(Long.MAX_VALUE, row -> client.session().notice(rows.describeRow()));
        return answer.tag();
    }
}
