package dev.growler.server.session;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.Session;
import dev.growler.executor.session.Transactions;
import dev.growler.parser.StatementParser;
import dev.growler.server.command.ClientCommand;
import dev.growler.server.command.SessionParameter;
import dev.growler.server.copy.CopiedRows;
import dev.growler.server.copy.CopyFormat;
import dev.growler.server.copy.CopyInput;
import dev.growler.server.copy.CopyWriter;
import dev.growler.server.types.ClientValues;
import dev.growler.server.types.WireColumn;
import dev.growler.server.wire.ClientMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Runs one statement of a client, as far as its first rows.
 *
 * @param hasMore whether the client has sent more statements with it
 */
record CommandRun(ClientState client, Portal portal, boolean hasMore) implements ClientCommand.Visitor<Answer> {
    @Override
    public Answer visit(ClientCommand.Passed command) {
        ClientCommand.Effect effect = command.effect();
        if (effect == ClientCommand.Effect.SETTING) {
            return client.session().configure(command.statement(), portal.values());
        }
        client.transaction().enter(effect != ClientCommand.Effect.QUERY, hasMore);
        Answer answer = client.session().execute(command.statement(), portal.values());
        client.transaction().recover();
        return answer;
    }

    @Override
    public Answer visit(ClientCommand.Load command) {
        return receiving(true, 0, (in, file) -> {
            try {
                Files.copy(in, file);
            } catch (IOException e) {
                throw new GrowlerException(
                        SqlState.IO_ERROR,
                        "Cannot keep the data of the load in a temporary file: " + e.getMessage(),
                        e);
            }
            Answer report = client.session().execute(command.statement(), portal.values());
            return client.session().settings().wantsArrow()
                    ? report
                    : asCopy(report.rows().orElseThrow());
        });
    }

    /** Drivers expect a COPY to end with a count. So a load's report goes out as notices, and the count is that of the rows that it has stored. */
    private Answer asCopy(ResultStream report) {
        List<String> names = report.columns().stream().map(WireColumn::name).toList();
        var stored = new LongAdder();
        try {
            report.send(Long.MAX_VALUE, row -> {
                client.session().notice(report.describeRow());
                Stream.of("rows_inserted", "rows_updated")
                        .forEach(name -> stored.add((Long) requireNonNull(row.value(names.indexOf(name)))));
            });
        } finally {
            report.close();
        }
        return Answer.of("COPY", stored.sum());
    }

    @Override
    public Answer visit(ClientCommand.Begin command) {
        client.transaction().begin(command.readOnly());
        return Answer.of("BEGIN");
    }

    @Override
    public Answer visit(ClientCommand.End command) {
        return Answer.of(client.transaction().end(command.commits()));
    }

    @Override
    public Answer visit(ClientCommand.Assign command) {
        if (command.parameter() == SessionParameter.READ_ONLY) {
            client.transaction()
                    .setReadOnly(command.value().flatMap(ClientValues::truth).orElse(false));
        } else {
            if (command.isLocal()) {
                client.transaction().keepLocal(command.parameter());
            }
            client.session().assign(command.parameter(), command.value());
        }
        return Answer.of(command.value().isPresent() ? "SET" : "RESET");
    }

    @Override
    public Answer visit(ClientCommand.Show command) {
        SessionParameter parameter = command.parameter();
        String value = parameter == SessionParameter.READ_ONLY
                ? parameter.check(String.valueOf(client.transaction().isReadOnly()))
                : client.session().settings().get(parameter);
        return client.session()
                .execute(
                        ClientSession.own(Sql.of("SELECT ? AS ?", Sql.string(value), Sql.name(parameter.key()))),
                        List.of());
    }

    @Override
    public Answer visit(ClientCommand.Reset command) {
        return Answer.of(
                switch (command.extent()) {
                    case SETTINGS -> {
                        client.session().resetSettings();
                        yield "RESET";
                    }
                    case TEMPORARY_OBJECTS -> {
                        client.session().dropTemporaryObjects();
                        yield "DISCARD TEMP";
                    }
                    case EVERYTHING -> {
                        discardAll();
                        yield "DISCARD ALL";
                    }
                });
    }

    private void discardAll() {
        if (client.transaction().isOpen()) {
            throw new GrowlerException(SqlState.ACTIVE_TRANSACTION, "DISCARD ALL cannot run inside a transaction");
        }
        client.portals().closeNamed();
        client.statements().clear();
        client.session().discard();
    }

    @Override
    public Answer visit(ClientCommand.Settled command) {
        return Answer.of(command.tag());
    }

    @Override
    public Answer visit(ClientCommand.Declare command) {
        if (!command.isHeld() && !hasMore && !client.transaction().isOpen()) {
            throw new GrowlerException(SqlState.NO_TRANSACTION, "A cursor needs a transaction, or WITH HOLD");
        }
        client.portals().checkFree(command.cursor());
        client.transaction().enter(false, hasMore);
        var cursor = new Portal(
                portal.statement(),
                portal.values(),
                command.isBinary() ? ClientMessage.Formats.BINARY : ClientMessage.Formats.TEXT);
        cursor.answerWith(client.session().execute(command.query(), portal.values()));
        client.portals().add(command.cursor(), cursor, command.isHeld());
        return Answer.of("DECLARE CURSOR");
    }

    @Override
    public Answer visit(ClientCommand.Fetch command) {
        ResultStream rows = client.portals()
                .get(command.cursor())
                .rows()
                .orElseThrow(() -> new GrowlerException(
                        SqlState.INVALID_CURSOR_STATE,
                        "The portal %s has no rows to fetch".formatted(command.cursor())));
        return command.skips()
                ? Answer.of("MOVE", rows.send(command.count(), row -> {}))
                : new Answer("FETCH", OptionalLong.empty(), Optional.of(rows), OptionalLong.of(command.count()));
    }

    @Override
    public Answer visit(ClientCommand.Close command) {
        command.cursor()
                .ifPresentOrElse(
                        name -> {
                            client.portals().get(name);
                            client.portals().close(name);
                        },
                        client.portals()::closeNamed);
        return Answer.of(command.cursor().isPresent() ? "CLOSE CURSOR" : "CLOSE CURSOR ALL");
    }

    @Override
    public Answer visit(ClientCommand.Deallocate command) {
        if (command.name().isEmpty()) {
            client.statements().clear();
        }
        if (command.name().filter(client.statements()::remove).isEmpty()) {
            client.session().execute(command.statement(), List.of());
        }
        return Answer.of(command.name().isPresent() ? "DEALLOCATE" : "DEALLOCATE ALL");
    }

    @Override
    public Answer visit(ClientCommand.CopyOut command) {
        client.transaction().enter(!StatementParser.isQuery(command.query().text()), hasMore);
        ResultStream rows = client.session()
                .execute(command.query(), portal.values())
                .rows()
                .orElseThrow(
                        () -> new GrowlerException(SqlState.NOT_SUPPORTED, "The statement of this COPY gives no rows"));
        try {
            var writer = new CopyWriter(
                    command.format(),
                    rows.columns(),
                    rows.fields(column -> command.format().isBinary()),
                    client.out());
            long count = rows.send(Long.MAX_VALUE, writer::sendRow);
            writer.finish();
            return Answer.of("COPY", count);
        } finally {
            rows.close();
        }
    }

    @Override
    public Answer visit(ClientCommand.CopyIn command) {
        client.transaction().enter(true, hasMore);
        List<WireColumn> columns = client.session()
                .columns(ClientSession.own(CopyFormat.select(command.table(), command.columns())), List.of())
                .orElseThrow();
        return receiving(command.format().isBinary(), columns.size(), (in, file) -> {
            Sql insert = new CopiedRows(command.format(), columns)
                    .receive(in, client.mostMessageBytes(), file, command.table());
            return Answer.of(
                    "COPY",
                    client.session()
                            .execute(ClientSession.own(insert), List.of())
                            .count()
                            .orElseThrow());
        });
    }

    /** Has the client send data, for the work to put into the file that the engine then reads as standard input. */
    private Answer receiving(boolean binary, int columns, BiFunction<CopyInput, Path, Answer> work) {
        client.transaction().enter(true, hasMore);
        Session engine = client.session().engine();
        if (client.transaction().isReadOnly() || engine.ask(Transactions::isReadOnly)) {
            throw new GrowlerException(
                    SqlState.READ_ONLY, "Cannot take data: the connection or its transaction is read-only");
        }
        Path file = engine.newClientInput();
        try {
            client.out().beginCopy(true, binary, columns);
            client.out().flush();
            return work.apply(new CopyInput(client.in(), client.cancellable()::check), file);
        } finally {
            engine.discardClientInput();
        }
    }
}
