package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;

/** {@code UNDO RUN}. */
public record UndoRun(Span run) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
