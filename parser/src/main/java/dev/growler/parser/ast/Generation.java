package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;

/** How the table itself gives a column its values. */
public sealed interface Generation {
    /** {@code GENERATED ALWAYS AS (expression)}. Without a declared type, the column takes that of the expression. */
    record Computed(Span expression, boolean hasType) implements Generation {}

    /** {@code GENERATED … AS IDENTITY}. Unless it is ALWAYS, a statement may give a value of its own. */
    record Identity(boolean always, long start, long step) implements Generation {}
}
