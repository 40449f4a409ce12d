package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;

/** {@code ERASE}. */
public record Erase(Target target, Span condition, boolean cascade) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
