package dev.growler.executor;

import dev.growler.parser.lexer.Span;

/** One statement of the user's text, not yet planned. */
public record Prepared(Span text, int parameterCount, Yields yields) {
    /** Whether the statement gives rows, as far as its text tells. */
    public enum Yields {
        ROWS,
        NO_ROWS,
        UNKNOWN
    }
}
