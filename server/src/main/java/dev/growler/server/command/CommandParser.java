package dev.growler.server.command;

import dev.growler.common.Names;
import dev.growler.executor.Prepared;
import dev.growler.executor.Session;
import dev.growler.parser.StatementParser;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.SyntaxErrors;
import dev.growler.parser.syntax.TokenCursor;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells the server's own statements from the engine's, and parses them. */
public final class CommandParser {
    private final Prepared statement;
    private final TokenCursor cursor;

    private CommandParser(Prepared statement) {
        this.statement = statement;
        this.cursor = new TokenCursor(new Tokens(statement.text()), 0);
    }

    /** All the statements of a text. Errors' offsets count from its start. */
    public static List<ClientCommand> parse(String sql, boolean respells) {
        return Session.prepare(new Span(sql, 0)).stream()
                .map(written -> respells ? written.withText(PostgresSpellings.respell(written.text())) : written)
                .map(statement -> new CommandParser(statement).command())
                .toList();
    }

    private ClientCommand command() {
        Optional<ClientCommand> own = switch (cursor.tokens().keyword(0)) {
            case "BEGIN", "START" -> Optional.of(begin());
            case "COMMIT", "END" -> Optional.of(end(true));
            case "ROLLBACK", "ABORT" ->
                cursor.tokens().are(1, "TO") || cursor.tokens().are(2, "TO")
                        ? Optional.empty()
                        : Optional.of(end(false));
            case "SET" -> set();
            case "RESET" -> reset();
            case "SHOW" -> show();
            case "DISCARD" -> Optional.of(discard());
            case "UNLISTEN" -> Optional.of(words(new ClientCommand.Settled("UNLISTEN"), "UNLISTEN", "*"));
            case "LISTEN", "NOTIFY", "LOCK" ->
                throw SyntaxErrors.notSupported(
                        cursor.tokens().keyword(0), "", cursor.peek().offset());
            case "DECLARE" -> Optional.of(declare());
            case "FETCH", "MOVE" -> Optional.of(fetch());
            case "CLOSE" -> Optional.of(new ClientCommand.Close(nameOrAll(1)));
            case "DEALLOCATE" ->
                Optional.of(
                        new ClientCommand.Deallocate(nameOrAll(cursor.at("DEALLOCATE", "PREPARE") ? 2 : 1), statement));
            case "COPY" -> new CopyParser(statement, cursor).command();
            default -> Optional.empty();
        };
        if (own.isPresent() && own.get().parameterized().isEmpty() && !cursor.atEnd()) {
            throw cursor.expected("the end of the statement");
        }
        return own.orElseGet(() -> new ClientCommand.Passed(statement, effect()));
    }

    private ClientCommand.Effect effect() {
        return switch (cursor.tokens().keyword(0)) {
            case "SET", "RESET", "USE", "PRAGMA" -> ClientCommand.Effect.SETTING;
            case "INSERT", "UPDATE", "DELETE", "MERGE" -> ClientCommand.Effect.CHANGE_OF_ROWS;
            case "ROLLBACK", "ABORT" -> ClientCommand.Effect.ROLLBACK_TO_SAVEPOINT;
            case "SHOW", "DESCRIBE", "DESC" -> ClientCommand.Effect.QUERY;
            default ->
                StatementParser.isQuery(statement.text()) ? ClientCommand.Effect.QUERY : ClientCommand.Effect.OTHER;
        };
    }

    private ClientCommand words(ClientCommand command, String... words) {
        Arrays.stream(words).forEach(cursor::expect);
        return command;
    }

    private ClientCommand begin() {
        if (cursor.next().is("START")) {
            cursor.expect("TRANSACTION");
        } else {
            acceptAny("TRANSACTION", "WORK");
        }
        return new ClientCommand.Begin(modes());
    }

    private ClientCommand end(boolean commits) {
        cursor.next();
        acceptAny("TRANSACTION", "WORK");
        cursor.accept("AND", "NO", "CHAIN");
        return new ClientCommand.End(commits);
    }

    /** Reads a transaction's modes, and gives whether they make it read-only. */
    private Optional<Boolean> modes() {
        Optional<Boolean> readOnly = Optional.empty();
        while (!cursor.atEnd()) {
            if (cursor.accept("ISOLATION", "LEVEL")) {
                if (cursor.at("SERIALIZABLE")) {
                    throw SyntaxErrors.notSupported(
                            "SERIALIZABLE",
                            "transactions have snapshot isolation, which is REPEATABLE READ",
                            cursor.peek().offset());
                } else if (!cursor.accept("REPEATABLE", "READ")
                        && !cursor.accept("READ", "COMMITTED")
                        && !cursor.accept("READ", "UNCOMMITTED")) {
                    throw cursor.expected("a level of isolation");
                }
            } else if (cursor.at("READ", "ONLY") || cursor.at("READ", "WRITE")) {
                cursor.next();
                readOnly = Optional.of(cursor.next().is("ONLY"));
            } else if (!cursor.accept("NOT", "DEFERRABLE")) {
                throw cursor.expected("ISOLATION LEVEL, READ ONLY or READ WRITE");
            }
            cursor.accept(",");
        }
        return readOnly;
    }

    private Optional<ClientCommand> set() {
        cursor.next();
        boolean isDefault = cursor.accept("SESSION", "CHARACTERISTICS", "AS", "TRANSACTION");
        if (isDefault || cursor.accept("TRANSACTION")) {
            return Optional.of(modes().<ClientCommand>map(readOnly -> new ClientCommand.Assign(
                            isDefault ? SessionParameter.DEFAULT_READ_ONLY : SessionParameter.READ_ONLY,
                            Optional.of(readOnly.toString()),
                            false))
                    .orElse(new ClientCommand.Settled("SET")));
        }
        boolean isLocal = cursor.accept("LOCAL");
        cursor.accept("SESSION");
        if (cursor.accept("AUTHORIZATION", "DEFAULT") || cursor.accept("ROLE", "NONE")) {
            return Optional.of(new ClientCommand.Settled("SET"));
        } else if (cursor.at("AUTHORIZATION") || cursor.at("ROLE")) {
            throw SyntaxErrors.notSupported(
                    "Changing the user", "log in as that user", cursor.peek().offset());
        }
        return parameter().flatMap(parameter -> {
            acceptAny("TO", "=");
            if (parameter == SessionParameter.TIME_ZONE) {
                return setZone(isLocal);
            }
            // The engine's own SET also takes expressions.
            return parameter == SessionParameter.SEARCH_PATH && !isLocal
                    ? Optional.empty()
                    : Optional.of(new ClientCommand.Assign(
                            parameter,
                            cursor.accept("DEFAULT") ? Optional.empty() : Optional.of(parameter.check(value())),
                            isLocal));
        });
    }

    /** Empty for an expression, which is the engine's. */
    private Optional<ClientCommand> setZone(boolean isLocal) {
        Optional<String> zone;
        if (acceptAny("DEFAULT", "LOCAL")) {
            zone = Optional.empty();
        } else if (cursor.accept("INTERVAL") || cursor.at("-") || cursor.peek().kind() == Token.Kind.NUMBER) {
            zone = Optional.of(ClientZones.eastBy(value()));
            cursor.accept("HOUR", "TO", "MINUTE");
        } else if (cursor.peek().kind() != Token.Kind.PARAMETER
                && cursor.tokens().endsAt(cursor.index() + 1)) {
            zone = Optional.of(ClientZones.written(value()));
        } else {
            return Optional.empty();
        }
        return Optional.of(new ClientCommand.Assign(SessionParameter.TIME_ZONE, zone, isLocal));
    }

    private String value() {
        var parts = new StringJoiner(", ");
        do {
            if (cursor.atEnd() || cursor.peek().kind() == Token.Kind.PARAMETER) {
                throw cursor.expected("a value");
            }
            parts.add((cursor.accept("-") ? "-" : "") + cursor.next().value());
        } while (cursor.accept(","));
        return parts.toString();
    }

    /** No plan is ever stale, and no numbers of a sequence are held in advance. */
    private ClientCommand discard() {
        cursor.next();
        if (cursor.at("PLANS") || cursor.at("SEQUENCES")) {
            return new ClientCommand.Settled("DISCARD " + cursor.next().text().toUpperCase(Locale.ROOT));
        }
        return acceptAny("TEMP", "TEMPORARY")
                ? new ClientCommand.Reset(ClientCommand.Reset.Extent.TEMPORARY_OBJECTS)
                : words(new ClientCommand.Reset(ClientCommand.Reset.Extent.EVERYTHING), "ALL");
    }

    private Optional<ClientCommand> reset() {
        cursor.next();
        if (cursor.accept("ROLE") || cursor.accept("SESSION", "AUTHORIZATION")) {
            return Optional.of(new ClientCommand.Settled("RESET"));
        }

        return cursor.accept("ALL")
                ? Optional.of(new ClientCommand.Reset(ClientCommand.Reset.Extent.SETTINGS))
                : parameter().map(parameter -> new ClientCommand.Assign(parameter, Optional.empty(), false));
    }

    private Optional<ClientCommand> show() {
        cursor.next();
        return parameter().map(ClientCommand.Show::new);
    }

    private Optional<SessionParameter> parameter() {
        if (cursor.accept("TIME", "ZONE")) {
            return Optional.of(SessionParameter.TIME_ZONE);
        } else if (cursor.accept("TRANSACTION", "ISOLATION", "LEVEL")) {
            return Optional.of(SessionParameter.ISOLATION);
        } else if (cursor.accept("NAMES")) {
            return Optional.of(SessionParameter.CLIENT_ENCODING);
        }
        return cursor.tryName().flatMap(name -> SessionParameter.named(String.join(".", name.parts())));
    }

    private ClientCommand declare() {
        cursor.next();
        String name = name();
        boolean isBinary = false;
        while (!cursor.accept("CURSOR")) {
            if (cursor.at("SCROLL")) {
                throw SyntaxErrors.notSupported(
                        "SCROLL", "a cursor only moves forward", cursor.peek().offset());
            } else if (cursor.accept("BINARY")) {
                isBinary = true;
            } else if (!cursor.accept("NO", "SCROLL") && !acceptAny("INSENSITIVE", "ASENSITIVE")) {
                throw cursor.expected("CURSOR");
            }
        }
        boolean isHeld = cursor.accept("WITH", "HOLD");
        cursor.accept("WITHOUT", "HOLD");
        cursor.expect("FOR");
        Span query = cursor.spanTo(cursor.tokens().end(), "a query");
        if (!StatementParser.isQuery(query)) {
            throw SyntaxErrors.notSupported("A cursor for anything but a query", "", query.offset());
        }
        return new ClientCommand.Declare(
                name, isHeld, isBinary, Session.prepare(query).get(0));
    }

    private ClientCommand fetch() {
        boolean skips = cursor.next().is("MOVE");
        if (Stream.of("BACKWARD", "PRIOR", "FIRST", "LAST", "ABSOLUTE", "RELATIVE", "-")
                .anyMatch(cursor::at)) {
            throw SyntaxErrors.notSupported(
                    "This direction",
                    "a cursor only moves forward",
                    cursor.peek().offset());
        }
        acceptAny("NEXT", "FORWARD");
        long count = cursor.accept("ALL")
                ? Long.MAX_VALUE
                : cursor.peek().kind() == Token.Kind.NUMBER ? cursor.wholeNumber(Long.MAX_VALUE) : 1;
        acceptAny("FROM", "IN");
        return new ClientCommand.Fetch(name(), count, skips);
    }

    private Optional<String> nameOrAll(int wordsBefore) {
        IntStream.range(0, wordsBefore).forEach(word -> cursor.next());
        return cursor.accept("ALL") ? Optional.empty() : Optional.of(name());
    }

    /** The protocol's names are exact, so a bare one is folded as PostgreSQL folds it. */
    private String name() {
        boolean isQuoted = cursor.peek().kind() == Token.Kind.QUOTED_NAME;
        String name = cursor.label("a name").text();
        return isQuoted ? name : Names.fold(name);
    }

    private boolean acceptAny(String one, String other) {
        return cursor.accept(one) || cursor.accept(other);
    }
}
