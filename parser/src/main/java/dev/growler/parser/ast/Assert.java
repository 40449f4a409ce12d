package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.Optional;

/** {@code ASSERT}. */
public record Assert(Claim claim, Optional<String> message) implements Statement {
    public sealed interface Claim {}

    public record Holds(Span condition) implements Claim {}

    /** {@code EMPTY (query)}; the span lies inside the brackets. */
    public record Empty(Span query) implements Claim {}

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
