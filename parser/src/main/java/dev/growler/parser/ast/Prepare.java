package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;

/** {@code PREPARE}. The statement is parsed again whenever it runs, as its table may by then be a temporary one. */
public record Prepare(Identifier name, Span statement) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
