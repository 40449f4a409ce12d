package dev.growler.server.session;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.executor.Prepared;
import dev.growler.executor.result.DataType;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.TokenCursor;
import dev.growler.parser.syntax.TypeParser;
import dev.growler.planner.statement.UserText;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The parameters whose place tells a type that DuckDB does not find. In {@code id = ANY($1)} it is a list of the type that it would
 * have in {@code id = ($1)}. In {@code n + $1} it is a number.
 *
 * @param asElements the statement with each such list as one element
 * @param casts the types that parameters are cast to, which DuckDB does not see where the planner divides a statement
 */
record ParameterPlaces(Prepared asElements, Set<Integer> lists, Set<Integer> numbers, Map<Integer, Span> casts) {
    /** It stands for a number with as many digits as it comes with. */
    private static final DataType NUMBER = DataType.named("HUGEINT");

    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "//", "%");

    static ParameterPlaces in(Prepared statement) {
        var tokens = new Tokens(statement.text());
        var text = new UserText();
        var lists = new HashSet<Integer>();
        var numbers = new HashSet<Integer>();
        var casts = new HashMap<Integer, Span>();
        for (int i = 1; !tokens.endsAt(i); i++) {
            if (!tokens.get(i).text().matches("\\$\\d{1,6}")) {
                continue;
            }
            int number = Integer.parseInt(tokens.get(i).value());
            if (tokens.are(i + 1, "::")) {
                castAt(tokens, i + 2).ifPresent(type -> casts.put(number, type));
            }
            Token word = tokens.get(Math.max(0, i - 2));
            if ((word.is("ANY") || word.is("ALL") || word.is("SOME"))
                    && tokens.are(i - 1, "(")
                    && tokens.are(i + 1, ")")) {
                lists.add(number);
                text.replace(
                        word.offset(),
                        word.end(),
                        Sql.printed(" ".repeat(word.text().length())));
            } else if (ARITHMETIC.contains(tokens.keyword(i - 1)) || ARITHMETIC.contains(tokens.keyword(i + 1))) {
                numbers.add(number);
            }
        }
        return new ParameterPlaces(
                statement.withText(new Span(
                        text.sql(statement.text()).text(), statement.text().offset())),
                lists,
                numbers,
                casts);
    }

    private static Optional<Span> castAt(Tokens tokens, int start) {
        var cursor = new TokenCursor(tokens, start);
        try {
            TypeParser.read(cursor);
            return Optional.of(cursor.spanFrom(start));
        } catch (GrowlerException e) {
            // The engine tells what is wrong with it.
            return Optional.empty();
        }
    }

    /** A parameter's type, given the one that it has in {@link #asElements}. */
    Optional<DataType> typeOf(int number, Optional<DataType> found) {
        if (lists.contains(number)) {
            return Optional.of(DataType.named(found.map(DataType::name).orElse("VARCHAR") + "[]"));
        }
        return found.or(() -> Optional.of(NUMBER).filter(any -> numbers.contains(number)));
    }
}
