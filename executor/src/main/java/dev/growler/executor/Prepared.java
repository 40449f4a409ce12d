package dev.growler.executor;

import dev.growler.parser.ast.Returning;
import dev.growler.parser.lexer.Span;
import java.util.List;
import java.util.Optional;

/**
 * One statement of the user's text, not yet planned.
 *
 * @param keys the generated keys that the client has asked for. An INSERT gives them as its rows
 */
public record Prepared(Span text, int parameterCount, Yields yields, Optional<Returning.Keys> keys) {
    /** Whether the statement gives rows, as far as its text tells. */
    public enum Yields {
        ROWS,
        NO_ROWS,
        UNKNOWN
    }

    /** The same statement, asked for the columns with these names or positions or, without either, for those that the table generates. */
    public Prepared withKeys(List<String> names, List<Integer> positions) {
        return new Prepared(text, parameterCount, yields, Optional.of(new Returning.Keys(names, positions)));
    }

    /** The same statement in another spelling. */
    public Prepared withText(Span other) {
        return new Prepared(other, parameterCount, yields, keys);
    }

    public boolean givesKeys() {
        return keys.isPresent();
    }
}
