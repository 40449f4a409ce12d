package dev.growler.server.session;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.server.command.ClientCommand;
import dev.growler.server.wire.ClientMessage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A client's prepared statements, by name. */
final class ParsedCommands {
    private static final int MOST = 10_000;

    private final Map<String, ParsedCommand> byName = new HashMap<>();
    private final long mostCharacters;
    private long characters;

    ParsedCommands(long mostCharacters) {
        this.mostCharacters = mostCharacters;
    }

    /** A new unnamed statement takes the place of the last. */
    void add(ClientMessage.Parse parse, Function<String, List<ClientCommand>> parser) {
        String name = parse.statement();
        if (name.isEmpty()) {
            remove(name);
        } else if (byName.containsKey(name)) {
            throw new GrowlerException(
                    SqlState.DUPLICATE_STATEMENT, "The prepared statement %s already exists".formatted(name));
        } else if (byName.size() >= MOST || characters + parse.sql().length() > mostCharacters) {
            throw new GrowlerException(
                    SqlState.TOO_LARGE, "The connection has too many prepared statements. Close some");
        }
        byName.put(name, new ParsedCommand(parse.sql(), parser.apply(parse.sql()), parse.types()));
        characters += parse.sql().length();
    }

    Optional<ParsedCommand> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    ParsedCommand get(String name) {
        return find(name)
                .orElseThrow(() -> new GrowlerException(
                        SqlState.UNKNOWN_STATEMENT, "There is no prepared statement \"%s\"".formatted(name)));
    }

    /** Tells whether there was one. */
    boolean remove(String name) {
        ParsedCommand removed = byName.remove(name);
        characters -= removed == null ? 0 : removed.sql().length();
        return removed != null;
    }

    void clear() {
        byName.clear();
        characters = 0;
    }
}
