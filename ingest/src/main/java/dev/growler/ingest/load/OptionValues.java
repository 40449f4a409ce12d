package dev.growler.ingest.load;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Property;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The WITH list of a load or a sync, read option by option. */
public final class OptionValues {
    record SelectList(Sql sql, List<String> names) {}

    private static final Pattern LIST_ITEM = Pattern.compile("(?:\"[^\"]*\"|[^,])+");

    private final Map<String, Property> given = new LinkedHashMap<>();
    private final LoadContext context;

    /** @param isOpen takes the keys that are allowed though no list can name them */
    public OptionValues(
            String statement,
            List<Property> options,
            List<String> known,
            Predicate<String> isOpen,
            LoadContext context) {
        this.context = context;
        for (Property option : options) {
            String key = option.key().text();
            if (!isOpen.test(key) && !known.contains(key)) {
                throw new GrowlerException(
                                SqlState.INVALID_ARGUMENT,
                                statement + " has no option " + key + Names.suggestion(key, known))
                        .at(option.key().offset());
            }
            given.put(key, option);
        }
    }

    Set<String> keys() {
        return given.keySet();
    }

    int offset(String key) {
        return requireNonNull(given.get(key)).value().offset();
    }

    /** A bare word stands for itself. */
    public Optional<String> text(String key) {
        return span(key).map(value -> {
            List<Token> tokens = Lexer.tokens(value);
            return tokens.size() == 1
                            && tokens.get(0).isName()
                            && !tokens.get(0).is("NULL")
                    ? tokens.get(0).value()
                    : context.constant(value);
        });
    }

    /** A constant for the instant that the option gives, or else for the statement's. */
    Sql instant(String key) {
        UnaryOperator<Sql> micros = value -> Sql.of(
                "(SELECT CASE WHEN isinf(t) THEN '' ELSE CAST(epoch_us(t) AS VARCHAR) END FROM (SELECT CAST(? AS TIMESTAMPTZ)) AS given(t))",
                value);
        String text = span(key)
                .map(value -> context.constant(value, micros))
                .orElseGet(() -> context.evaluate(micros.apply(Sql.of("now()"))));
        if (text.isEmpty()) {
            throw invalid(key, "cannot be infinite");
        }
        return Sql.of("make_timestamptz(CAST(? AS BIGINT))", Sql.string(text));
    }

    Optional<Identifier> name(String key) {
        return text(key).map(text -> identifier(text, key));
    }

    /** The steps of a dotted name. */
    List<String> path(String key) {
        return name(key).map(name -> List.of(name.text().split("\\.", -1))).orElse(List.of());
    }

    /** The entries of a map or a struct, as text. */
    Map<String, String> entries(String key) {
        return span(key).map(context::constantMap).orElse(Map.of());
    }

    /** The folded words of the options' SQL, which include every name that it has, also within a string. */
    Set<String> words(String... keys) {
        return Arrays.stream(keys)
                .flatMap(key -> span(key).stream())
                .map(value -> inside(value).orElseGet(() -> new Span(context.constant(value), value.offset())))
                .flatMap(sql -> Lexer.tokens(sql).stream())
                .map(token -> Names.fold(token.value()))
                .collect(Collectors.toSet());
    }

    public Optional<Boolean> flag(String key) {
        return choice(key, List.of("true", "false")).map(Boolean::valueOf);
    }

    public Optional<Long> count(String key, long least) {
        return text(key).map(text -> {
            if (!text.matches("\\d{1,18}") || Long.parseLong(text) < least) {
                throw invalid(key, "takes a whole number from %d up, not %s".formatted(least, text));
            }
            return Long.valueOf(text);
        });
    }

    /** A bare number is seconds. */
    public Optional<Duration> interval(String key) {
        return text(key).map(text -> {
            String millis = context.evaluate(Sql.of(
                    "epoch_ms(TRY_CAST(? AS INTERVAL))",
                    Sql.string(text.matches("[\\d.]+") ? text + " seconds" : text)));
            if (millis == null || Long.parseLong(millis) < 0) {
                throw invalid(key, "takes a length of time, as in '10 seconds', not " + text);
            }
            return Duration.ofMillis(Long.parseLong(millis));
        });
    }

    public Optional<String> choice(String key, List<String> choices) {
        return text(key)
                .map(text -> choices.stream()
                        .filter(choice -> Names.match(choice, text.replace('_', '-')))
                        .findFirst()
                        .orElseThrow(() ->
                                invalid(key, "takes one of %s, not '%s'".formatted(String.join(", ", choices), text))));
    }

    /** One text, or a list of them. */
    public Optional<List<String>> texts(String key) {
        return span(key)
                .map(value -> Lexer.tokens(value).get(0).kind() == Token.Kind.WORD
                                && Lexer.tokens(value).size() == 1
                        ? List.of(text(key).orElseThrow())
                        : context.constantList(value));
    }

    /** The items of {@code 'a, b'}, or of a list. */
    List<String> items(String key) {
        List<String> items = texts(key).orElse(List.of()).stream()
                .flatMap(text -> LIST_ITEM.matcher(text).results())
                .map(item -> item.group().strip())
                .toList();
        if (given.containsKey(key) && (items.isEmpty() || items.contains(""))) {
            throw invalid(key, "takes columns, as in 'a, b'");
        }
        return items;
    }

    List<Identifier> names(String key) {
        return items(key).stream().map(item -> identifier(item, key)).distinct().toList();
    }

    Identifier identifier(String text, String key) {
        String name = text.strip().matches("\".+\"")
                ? text.strip().replaceAll("^\"|\"$", "").replace("\"\"", "\"")
                : text.strip();
        if (name.isEmpty()) {
            throw invalid(key, "takes a name");
        }
        return new Identifier(name, offset(key));
    }

    /** SQL in brackets, or a string that holds it. */
    Optional<Sql> condition(String key) {
        return span(key).map(value -> {
            if (inside(value).isPresent()) {
                return context.sql(value);
            }
            var text = new Span(context.constant(value), value.offset() + 1);
            StatementParser.checkCondition(text);
            return Sql.of("(?\n)", Sql.user(text.text(), text.offset()));
        });
    }

    /** {@code (expression AS name, …)}, without its brackets. */
    Optional<SelectList> selectList(String key) {
        return span(key).map(value -> {
            Span list = inside(value).orElseThrow(() -> invalid(key, "takes (expression AS name, ...)"));
            var tokens = new Tokens(list);
            var names = new ArrayList<String>();
            for (int i = 0; i <= tokens.end(); i = tokens.endsAt(i) ? i + 1 : tokens.after(i)) {
                if (tokens.are(i, ",") || tokens.endsAt(i)) {
                    if (i < 3 || !tokens.are(i - 2, "AS")) {
                        throw invalid(key, "takes a name for each column, as in (expression AS name, ...)");
                    }
                    names.add(tokens.get(i - 1).value());
                }
            }
            return new SelectList(context.sql(list), names);
        });
    }

    /** Refuses those of the options that are given, as they would have no effect. */
    public void refuse(String condition, String... keys) {
        Arrays.stream(keys).filter(given::containsKey).findFirst().ifPresent(key -> {
            throw invalid(key, "applies only " + condition);
        });
    }

    public GrowlerException invalid(String key, String complaint) {
        return new GrowlerException(SqlState.INVALID_ARGUMENT, "The option " + key + " " + complaint).at(offset(key));
    }

    private Optional<Span> span(String key) {
        return Optional.ofNullable(given.get(key)).map(Property::value);
    }

    private static Optional<Span> inside(Span value) {
        var tokens = new Tokens(value);
        int end = tokens.after(0);
        return tokens.are(0, "(") && tokens.endsAt(end) && end > 2
                ? Optional.of(tokens.span(1, end - 1))
                : Optional.empty();
    }
}
