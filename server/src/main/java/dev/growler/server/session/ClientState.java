package dev.growler.server.session;

import dev.growler.server.command.ClientCommand;
import dev.growler.server.types.ColumnType;
import dev.growler.server.types.WireColumn;
import dev.growler.server.wire.MessageReader;
import dev.growler.server.wire.MessageWriter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The parts of one client's connection that its statements work on. */
record ClientState(
        MessageReader in,
        MessageWriter out,
        ClientSession session,
        TransactionBlock transaction,
        ParsedCommands statements,
        Portals portals,
        Cancellable cancellable,
        long mostMessageBytes) {
    /** The columns that a statement would give, if they can be told without running it. */
    Optional<List<WireColumn>> columnsOf(ClientCommand command, List<@Nullable Object> values) {
        if (session.settings().wantsArrow()) {
            return Optional.empty();
        } else if (command instanceof ClientCommand.Show show) {
            return Optional.of(List.of(new WireColumn(show.parameter().key(), ColumnType.TEXT)));
        } else if (command instanceof ClientCommand.Fetch fetch && !fetch.skips()) {
            return portals.get(fetch.cursor()).rows().map(ResultStream::columns);
        }
        return command instanceof ClientCommand.Passed passed
                ? session.columns(passed.statement(), values)
                : Optional.empty();
    }
}
