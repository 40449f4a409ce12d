package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.Optional;

/** {@code ASSERT}. One that only warns reports a failure, and lets the script go on. */
public record Assert(Claim claim, Optional<String> message, boolean warns) implements Statement {
    public sealed interface Claim {}

    public record Holds(Span condition) implements Claim {}

    /** {@code EMPTY (query)}; the span lies inside the brackets. */
    public record Empty(Span query) implements Claim {}

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
