package dev.growler.server.session;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.Prepared;
import dev.growler.executor.Request;
import dev.growler.executor.Session;
import dev.growler.executor.result.Column;
import dev.growler.executor.result.DataType;
import dev.growler.executor.session.Transactions;
import dev.growler.executor.statement.BatchRun;
import dev.growler.executor.statement.Result;
import dev.growler.parser.StatementParser;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.server.catalog.PostgresCatalog;
import dev.growler.server.command.ClientCommand;
import dev.growler.server.command.ClientZones;
import dev.growler.server.command.CommandParser;
import dev.growler.server.command.SessionParameter;
import dev.growler.server.types.ColumnType;
import dev.growler.server.types.WireColumn;
import dev.growler.server.wire.MessageWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A client's session of the engine, with its settings and its pg_catalog. It gives results and types as the client sees them. */
final class ClientSession implements AutoCloseable {

    private final SharedState shared;
    private final Login login;
    private final MessageWriter out;
    private final Cancellable cancellable;
    private final ClientSettings settings = new ClientSettings();
    private final Map<SessionParameter, String> defaults = new EnumMap<>(SessionParameter.class);

    /** The statements that would undo the client's changes to the engine's settings. */
    private final Set<String> resets = new LinkedHashSet<>();

    private Session session;
    private PostgresCatalog catalog;

    /** A statement as the engine is to get it. */
    private record Translated(Prepared statement, boolean readsCatalog) {
        ColumnType type(DataType type) {
            return readsCatalog ? ColumnType.inCatalog(type) : ColumnType.of(type);
        }

        List<WireColumn> columns(List<Column> columns) {
            if (columns.size() > Short.MAX_VALUE) {
                throw new GrowlerException(SqlState.TOO_LARGE, "A result cannot have more than 32,767 columns");
            }
            return columns.stream()
                    .map(column -> new WireColumn(column.name(), type(column.type())))
                    .toList();
        }
    }

    ClientSession(SharedState shared, Login login, MessageWriter out, Cancellable cancellable) {
        this.shared = shared;
        this.login = login;
        this.out = out;
        this.cancellable = cancellable;
        this.session = shared.open(login.user());
        this.catalog = new PostgresCatalog(session, shared.ids(), this::allSettings);
        try {
            start();
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** A statement of the server's own making. Its errors point at nothing in the client's text. */
    static Prepared own(Sql statement) {
        return Session.prepare(new Span(statement.text(), 1 << 30)).get(0);
    }

    ClientSettings settings() {
        return settings;
    }

    Session engine() {
        return session;
    }

    List<ClientCommand> parse(String sql) {
        return CommandParser.parse(sql, settings.isOn(SessionParameter.POSTGRES_SPELLINGS));
    }

    Answer execute(Prepared statement, List<@Nullable Object> values) {
        Translated translated = translate(statement);
        Request request = newRequest();
        Result result = request.call(engine -> engine.execute(translated.statement(), values));
        result.notices().forEach(this::notice);
        // Any other statement has had its effect by now, and a cancel must not make it look failed.
        boolean isQuery = StatementParser.isQuery(statement.text());
        return new Answer(
                result.tag(),
                result.count(),
                result.rows()
                        .map(rows -> new ResultStream(
                                rows,
                                translated.columns(rows.columns()),
                                isQuery ? request : new Request(session, 0),
                                isQuery ? cancellable : new Cancellable())),
                OptionalLong.empty());
    }

    /** Runs a statement that may change the engine's settings. */
    Answer configure(Prepared statement, List<@Nullable Object> values) {
        Answer answer = execute(statement, values);
        var tokens = new Tokens(statement.text());
        int name = tokens.are(1, "SESSION") || tokens.are(1, "GLOBAL") ? 2 : 1;
        if (tokens.are(0, "SET")
                && (tokens.are(name + 1, "=") || tokens.are(name + 1, "TO") || tokens.are(name, "BRANCH"))) {
            resets.add("RESET " + tokens.get(name).text());
        }
        if (answer.rows().isEmpty()) {
            mirrorEngine();
        }
        return answer;
    }

    /** Each entry's count, if the engine can run them together. */
    Optional<long[]> executeBatch(Prepared statement, List<List<@Nullable Object>> entries) {
        return newRequest()
                .call(engine -> engine.executeBatch(statement, entries))
                .map(BatchRun.Outcome::counts);
    }

    Optional<List<WireColumn>> columns(Prepared statement, List<@Nullable Object> values) {
        if (statement.yields() == Prepared.Yields.NO_ROWS) {
            return Optional.empty();
        }
        Translated translated = translate(statement);
        return newRequest()
                .call(engine -> engine.columns(translated.statement(), values))
                .map(translated::columns);
    }

    List<Optional<ColumnType>> parameterTypes(Prepared statement) {
        ParameterPlaces places = ParameterPlaces.in(statement);
        Translated translated = translate(places.asElements());
        List<Optional<DataType>> types = newRequest().call(engine -> engine.parameterTypes(translated.statement()));
        return IntStream.range(0, types.size())
                .mapToObj(i -> places.typeOf(
                                i + 1,
                                types.get(i)
                                        .or(() -> Optional.ofNullable(
                                                        places.casts().get(i + 1))
                                                .flatMap(this::typeNamed)))
                        .map(translated::type))
                .toList();
    }

    /** Without a value, the parameter gets the one that it had at the start. */
    void assign(SessionParameter parameter, Optional<String> given) {
        String value = parameter.check(given.orElse(defaults.getOrDefault(parameter, parameter.initial())));
        if (parameter == SessionParameter.TIME_ZONE) {
            configure(own(Sql.of("SET TimeZone = ?", Sql.string(value))), List.of());
        } else if (parameter == SessionParameter.SEARCH_PATH) {
            configure(own(Sql.of("SET search_path = ?", Sql.string(value))), List.of());
        } else {
            settings.put(parameter, value);
        }
    }

    void resetSettings() {
        for (String reset : List.copyOf(resets)) {
            execute(own(Sql.printed(reset)), List.of());
        }
        Arrays.stream(SessionParameter.values()).forEach(parameter -> assign(parameter, Optional.empty()));
        resets.clear();
    }

    /** Starts afresh, without the temporary tables, variables and settings that the client has made. */
    void discard() {
        Session fresh = shared.open(login.user());
        session.close();
        session = fresh;
        catalog = new PostgresCatalog(session, shared.ids(), this::allSettings);
        Arrays.stream(SessionParameter.values()).forEach(parameter -> settings.put(parameter, parameter.initial()));
        start();
    }

    void dropTemporaryObjects() {
        var drops = new ArrayList<Sql>();
        ResultStream objects = execute(own(Sql.of("""
        SELECT 'VIEW', view_name FROM duckdb_views() WHERE temporary AND NOT internal
        UNION ALL SELECT 'TABLE', table_name FROM duckdb_tables() WHERE temporary
        UNION ALL SELECT 'SEQUENCE', sequence_name FROM duckdb_sequences() WHERE temporary""")), List.of()).rows().orElseThrow();
        try {
            objects.send(
                    Long.MAX_VALUE,
                    row -> drops.add(Sql.of(
                            "DROP ? IF EXISTS temp.main.?",
                            Sql.printed(String.valueOf(row.value(0))),
                            Sql.name(String.valueOf(row.value(1))))));
        } finally {
            objects.close();
        }
        drops.forEach(drop -> execute(own(drop), List.of()));
    }

    void notice(String message) {
        if (settings.wantsNotices()) {
            out.notice(message);
        }
    }

    void warn(SqlState state, String message) {
        if (settings.wantsWarnings()) {
            out.warning(state, message);
        }
    }

    /** Rolls back whatever is open. */
    @Override
    public void close() {
        session.close();
    }

    private void start() {
        session.listen(message -> {
            notice(message);
            out.flush();
        });
        mirrorEngine();
        login.parameters().forEach((name, value) -> {
            SessionParameter parameter = SessionParameter.named(name)
                    .orElseThrow(() ->
                            new GrowlerException(SqlState.UNKNOWN_OBJECT, "This server has no parameter " + name));
            assign(
                    parameter,
                    Optional.of(parameter == SessionParameter.TIME_ZONE ? ClientZones.atLogin(value) : value));
        });
        Arrays.stream(SessionParameter.values()).forEach(parameter -> defaults.put(parameter, settings.get(parameter)));
        resets.clear();
    }

    private Optional<DataType> typeNamed(Span type) {
        return newRequest()
                .call(engine -> engine.parameterTypes(own(Sql.of("SELECT $1::?", Sql.printed(type.text())))))
                .get(0);
    }

    private void mirrorEngine() {
        settings.put(SessionParameter.TIME_ZONE, session.zone());
        settings.put(SessionParameter.SEARCH_PATH, String.join(", ", session.searchPath()));
    }

    private Map<String, String> allSettings() {
        var all = new LinkedHashMap<String, String>();
        Arrays.stream(SessionParameter.values())
                .forEach(parameter -> all.put(parameter.key(), settings.get(parameter)));
        all.put("session_authorization", login.user().name());
        all.put("growler.may_write", session.ask(Transactions::isReadOnly) ? "off" : "on");
        all.put("growler.backend_pid", Integer.toString(login.processId()));
        all.put("growler.version", shared.version());
        return all;
    }

    private Translated translate(Prepared statement) {
        return (StatementParser.isQuery(statement.text())
                        ? catalog.translate(
                                statement.text(),
                                name -> SessionParameter.named(name).isPresent())
                        : Optional.<Sql>empty())
                .map(query -> new Translated(own(query), true))
                .orElse(new Translated(statement, false));
    }

    private Request newRequest() {
        return cancellable.watch(new Request(session, settings.timeoutSeconds()));
    }
}
