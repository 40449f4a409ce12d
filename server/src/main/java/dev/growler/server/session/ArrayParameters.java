package dev.growler.server.session;

import dev.growler.common.Sql;
import dev.growler.executor.Prepared;
import dev.growler.executor.result.DataType;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.statement.UserText;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * The parameters that stand as in {@code id = ANY($1)}. DuckDB cannot tell the type of such a list, but it can tell that of
 * {@code id = ($1)}.
 *
 * @param asElements the statement with each of them as one element
 */
record ArrayParameters(Prepared asElements, Set<Integer> numbers) {
    static ArrayParameters in(Prepared statement) {
        var tokens = new Tokens(statement.text());
        var text = new UserText();
        var numbers = new HashSet<Integer>();
        for (int i = 0; !tokens.endsAt(i); i++) {
            Token word = tokens.get(i);
            if ((word.is("ANY") || word.is("ALL") || word.is("SOME"))
                    && tokens.are(i + 1, "(")
                    && tokens.are(i + 3, ")")
                    && tokens.get(i + 2).text().matches("\\$\\d{1,6}")) {
                numbers.add(Integer.parseInt(tokens.get(i + 2).value()));
                text.replace(
                        word.offset(),
                        word.end(),
                        Sql.printed(" ".repeat(word.text().length())));
            }
        }
        return new ArrayParameters(
                statement.withText(new Span(
                        text.sql(statement.text()).text(), statement.text().offset())),
                numbers);
    }

    /** A parameter's type, given the one that it has in {@link #asElements}. */
    Optional<DataType> typeOf(int number, Optional<DataType> found) {
        return numbers.contains(number)
                ? Optional.of(DataType.named(found.map(DataType::name).orElse("VARCHAR") + "[]"))
                : found;
    }
}
