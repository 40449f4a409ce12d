package dev.growler.planner.statement;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Argument;
import dev.growler.parser.ast.Call;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The arguments of a table function or a procedure, matched to its parameters by position or by name. */
public final class Arguments {
    private final String callee;
    private final int offset;
    private final PlanContext context;
    private final Map<String, Span> values = new HashMap<>();

    public Arguments(String callee, int offset, List<String> parameters, List<Argument> given, PlanContext context) {
        this.callee = callee;
        this.offset = offset;
        this.context = context;
        for (int i = 0; i < given.size(); i++) {
            Argument argument = given.get(i);
            int place = argument.name()
                    .map(Identifier::offset)
                    .orElse(argument.value().offset());
            String name = argument.name()
                    .map(identifier -> Names.fold(identifier.text()))
                    .orElse(i < parameters.size() ? parameters.get(i) : "");
            if (!parameters.contains(name)) {
                String problem = name.isEmpty() ? "has too many arguments" : "has no argument " + name;
                throw error("%s %s; it takes (%s)".formatted(callee, problem, String.join(", ", parameters)), place);
            }
            if (values.put(name, argument.value()) != null) {
                throw error("%s is given %s twice".formatted(callee, name), place);
            }
        }
    }

    public static Arguments of(Call call, PlanContext context, String... parameters) {
        return new Arguments(
                Names.fold(call.procedure().name()), call.offset(), List.of(parameters), call.arguments(), context);
    }

    public Optional<Span> expression(String name) {
        return Optional.ofNullable(values.get(name));
    }

    /** Empty if it is left out, or NULL. */
    public Optional<String> text(String name) {
        return as(name, value -> Sql.of("CAST(? AS VARCHAR)", value));
    }

    public Optional<Long> number(String name) {
        return text(name).map(text -> whole(name, text));
    }

    public Optional<Boolean> flag(String name) {
        return as(name, value -> Sql.of("CAST(? AS BOOLEAN)", value)).map(Boolean::valueOf);
    }

    /** Milliseconds since 1970. */
    public Optional<Long> instant(String name) {
        return as(name, Snapshots::millis).map(Long::valueOf);
    }

    public Map<String, String> map(String name) {
        return expression(name)
                .map(value -> SparkMaps.read(value, context).orElseGet(() -> context.constantMap(value)))
                .orElse(Map.of());
    }

    public List<String> texts(String name) {
        allowSparksArray(name);
        return expression(name).map(context::constantList).orElse(List.of());
    }

    private void allowSparksArray(String name) {
        expression(name)
                .map(Tokens::new)
                .filter(tokens -> tokens.are(0, "ARRAY", "(") && !tokens.are(2, "SELECT") && !tokens.are(2, "FROM"))
                .ifPresent(sparks -> context.text()
                        .replace(sparks.get(0).offset(), sparks.get(0).end(), Sql.of("list_value")));
    }

    public List<Long> numbers(String name) {
        allowSparksArray(name);
        return as(name, value -> Sql.of("array_to_string(CAST(? AS VARCHAR[]), ',')", value)).stream()
                .flatMap(list -> Arrays.stream(list.split(",", -1)))
                .filter(number -> !number.isEmpty())
                .map(number -> whole(name, number))
                .toList();
    }

    /** A table's name, which is given as text. */
    public Name table(String name) {
        return tableName(required(name, this::text), offsetOf(name));
    }

    public static Name tableName(String text, int offset) {
        List<Token> tokens = Lexer.tokens(new Span(text, 0));
        boolean isDotted = tokens.size() % 2 == 1
                && IntStream.range(0, tokens.size())
                        .allMatch(i -> i % 2 == 0
                                ? tokens.get(i).isName()
                                : tokens.get(i).is("."));
        return new Name(
                isDotted
                        ? tokens.stream()
                                .filter(Token::isName)
                                .map(Token::value)
                                .toList()
                        : List.of(text),
                offset);
    }

    public <T> T required(String name, Function<String, Optional<T>> reader) {
        return reader.apply(name).orElseThrow(() -> error(callee + " needs a value for " + name, offsetOf(name)));
    }

    /** Refuses these parameters of Spark's, which are declared only to keep the others in their places. */
    public void refuseTuning(String... names) {
        for (String name : names) {
            if (text(name).isPresent()) {
                throw invalid(name, "it only tunes Spark's own jobs, so leave it out");
            }
        }
    }

    public GrowlerException invalid(String name, String reason) {
        return error("%s cannot take this %s: %s".formatted(callee, name, reason), offsetOf(name));
    }

    private long whole(String name, String text) {
        try {
            return new BigDecimal(text.strip()).longValueExact();
        } catch (NumberFormatException | ArithmeticException e) {
            throw invalid(name, text + " is not a whole number of 64 bits");
        }
    }

    private int offsetOf(String name) {
        return expression(name).map(Span::offset).orElse(offset);
    }

    private Optional<String> as(String name, UnaryOperator<Sql> conversion) {
        return expression(name).map(value -> {
            try {
                return context.evaluate(conversion.apply(Sql.of("(?)", context.sql(value))));
            } catch (GrowlerException e) {
                throw e.state() == SqlState.INVALID_CAST ? invalid(name, e.getMessage()) : e.at(value.offset());
            }
        });
    }

    private static GrowlerException error(String message, int place) {
        return new GrowlerException(SqlState.INVALID_ARGUMENT, message).at(place);
    }
}
