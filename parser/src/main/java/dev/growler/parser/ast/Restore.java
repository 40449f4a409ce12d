package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;

/** {@code RESTORE TABLE}. */
public record Restore(Name table, TableReference.Unit unit, Span point) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
