package dev.growler.server.session;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.executor.Prepared;
import dev.growler.executor.duck.ParameterValues;
import dev.growler.executor.result.TypeKind;
import dev.growler.server.command.ClientCommand;
import dev.growler.server.types.ClientValues;
import dev.growler.server.types.ColumnType;
import dev.growler.server.types.WireColumn;
import dev.growler.server.types.WireType;
import dev.growler.server.wire.ByteSource;
import dev.growler.server.wire.ClientMessage;
import dev.growler.server.wire.MessageWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A statement that a client has prepared, with what it has been told of its types. */
final class ParsedCommand {

    private final String sql;
    private final Optional<ClientCommand> command;

    /** The type of each parameter, where the client has given one or has been told one. */
    private final List<Optional<ColumnType>> types = new ArrayList<>();

    private @Nullable List<Optional<ColumnType>> inferred;
    private @Nullable List<List<Integer>> describedIds;
    private boolean isDescribedAhead;

    /** The text may be empty, but must not hold several statements. */
    ParsedCommand(String sql, List<ClientCommand> commands, List<Integer> typeIds) {
        this(sql, only(commands));
        int count = Math.max(
                typeIds.size(),
                command.flatMap(ClientCommand::parameterized)
                        .map(Prepared::parameterCount)
                        .orElse(0));
        if (count > 0xFFFF) {
            throw new GrowlerException(SqlState.TOO_LARGE, "A statement cannot have more than 65,535 parameters");
        }
        IntStream.range(0, count)
                .forEach(i -> types.add(i < typeIds.size() ? ColumnType.withId(typeIds.get(i)) : Optional.empty()));
    }

    /** One of the statements of this text, without parameters. */
    ParsedCommand(String sql, Optional<ClientCommand> command) {
        this.sql = sql;
        this.command = command;
    }

    String sql() {
        return sql;
    }

    Optional<ClientCommand> command() {
        return command;
    }

    /** The types of the parameters, which from now on hold for every value. One that nothing decides is text. */
    List<ColumnType> fixTypes(ClientSession session) {
        for (int i = 0; i < types.size(); i++) {
            types.set(i, Optional.of(typeOf(i, session).orElse(ColumnType.TEXT)));
        }
        return types.stream().map(Optional::orElseThrow).toList();
    }

    List<@Nullable Object> values(ClientMessage.Bind bind, ClientSession session) {
        if (bind.values().size() != types.size()) {
            throw new GrowlerException(
                    SqlState.PROTOCOL_VIOLATION,
                    "The statement takes %s, but got %d"
                            .formatted(
                                    Words.count(types.size(), "value"),
                                    bind.values().size()));
        }
        bind.parameterFormats().checkFits(types.size());
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            byte[] bytes = bind.values().get(i);
            try {
                values.add(
                        bytes == null
                                ? types.get(i)
                                        .filter(type -> type.ours().isPresent())
                                        .map(ClientValues::absent)
                                        .orElse(null)
                                : value(i, bind.parameterFormats().isBinary(i), bytes, session));
            } catch (GrowlerException e) {
                throw e.state().code().startsWith("22")
                        ? new GrowlerException(e.state(), "Parameter $%d: %s".formatted(i + 1, e.getMessage()), e)
                        : e;
            }
        }
        return values;
    }

    /** A decimal parameter has the digits of each value, and so may any decimal column of the result. */
    private int modifierOf(WireColumn column) {
        boolean mayVary = Stream.concat(
                        types.stream(), Stream.ofNullable(inferred).flatMap(List::stream))
                .flatMap(Optional::stream)
                .anyMatch(type -> type.base() == WireType.NUMERIC);
        return mayVary ? -1 : column.type().modifier();
    }

    /** Tells the client the columns that the statement has whatever its parameters' values. */
    void describeAhead(Optional<List<WireColumn>> columns, MessageWriter out) {
        isDescribedAhead = columns.isPresent();
        describe(columns, ClientMessage.Formats.TEXT, out);
    }

    /** Tells the client these columns, or that there are none. */
    void describe(Optional<List<WireColumn>> columns, ClientMessage.Formats formats, MessageWriter out) {
        describedIds = ids(columns.orElse(List.of()));
        if (columns.isEmpty()) {
            out.send(MessageWriter.Reply.NO_DATA);
            return;
        }
        formats.checkFits(columns.get().size());
        out.send('T', body -> {
            body.int16(columns.get().size());
            int index = 0;
            for (WireColumn column : columns.get()) {
                ColumnType type = column.type();
                body.string(column.name())
                        .int32(0)
                        .int16(0)
                        .int32(type.id())
                        .int16(type.length())
                        .int32(modifierOf(column))
                        .int16(formats.isBinary(index++) ? 1 : 0);
            }
        });
    }

    /** Whether the client was told that there are no rows. */
    boolean isDescribedWithoutRows() {
        return describedIds != null && describedIds.isEmpty();
    }

    /** The client would read the rows by the types that it was last told. */
    void checkDescribed(List<WireColumn> columns) {
        if (describedIds != null && !describedIds.equals(ids(columns))) {
            throw MessageWriter.staleColumns();
        }
    }

    /** A text without a type stays one, which DuckDB casts to whatever it meets. Finding the type would take a plan. */
    private Object value(int index, boolean binary, byte[] bytes, ClientSession session) {
        if (types.get(index).isEmpty() && !binary && !ClientValues.dependsOnType(ByteSource.utf8(bytes))) {
            return ByteSource.utf8(bytes);
        }
        ColumnType type = typeOf(index, session).orElseGet(() -> {
            if (binary) {
                throw new GrowlerException(
                        SqlState.INVALID_BINARY,
                        "Its type is unknown, so it cannot be binary. Cast it, as in $1::BLOB");
            }
            return ColumnType.TEXT;
        });
        if (types.get(index).isEmpty()
                && !binary
                && type.base() == WireType.NUMERIC
                && !type.isArray()
                && !ClientValues.isNumber(ByteSource.utf8(bytes))) {
            // In now() - $1, for example, it only seemed to be one.
            return ByteSource.utf8(bytes);
        }
        Object value = ClientValues.of(type, binary, bytes);
        return value instanceof BigDecimal number
                        && type.ours()
                                .filter(ours -> ours.kind() == TypeKind.HUGEINT)
                                .isPresent()
                ? operand(number)
                : value;
    }

    /** A number in arithmetic, whose type nothing has decided. */
    private Object operand(BigDecimal number) {
        if (number.precision() > ParameterValues.MOST_DIGITS
                && Double.isFinite(number.doubleValue())
                && number.compareTo(new BigDecimal(number.doubleValue())) == 0) {
            // The client had a float, and has spelt out its binary fraction.
            return BigDecimal.valueOf(number.doubleValue());
        }
        // As an integer, it also goes with dates and with LIMIT. But columns that were told beforehand must stay
        // decimals.
        return number.scale() == 0 && number.precision() < 10 && !isDescribedAhead
                ? (Object) number.intValue()
                : number;
    }

    private Optional<ColumnType> typeOf(int index, ClientSession session) {
        Optional<ColumnType> given = types.get(index);
        // JSON may be meant for a struct or a map, whose type says how to read its strings.
        if (given.filter(type -> type.base() == WireType.JSON
                        && !type.isArray()
                        && type.ours().isEmpty())
                .isPresent()) {
            return inferredType(index, session)
                    .filter(type -> type.id() == WireType.JSON.id())
                    .or(() -> given);
        }
        return given.or(() -> inferredType(index, session));
    }

    private Optional<ColumnType> inferredType(int index, ClientSession session) {
        if (inferred == null) {
            inferred = command.flatMap(ClientCommand::parameterized)
                    .map(session::parameterTypes)
                    .orElse(List.of());
        }
        return index < inferred.size() ? inferred.get(index) : Optional.empty();
    }

    private List<List<Integer>> ids(List<WireColumn> columns) {
        return columns.stream()
                .map(column -> List.of(column.type().id(), modifierOf(column)))
                .toList();
    }

    private static Optional<ClientCommand> only(List<ClientCommand> commands) {
        if (commands.size() > 1) {
            throw new GrowlerException(SqlState.SYNTAX_ERROR, "A prepared statement cannot hold several statements");
        }
        return commands.stream().findFirst();
    }
}
