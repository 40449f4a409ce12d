package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;

/** A DuckDB statement that only reads and returns rows. */
public record Query(Span text) implements Statement, Insert.Source, CopyInto.Source {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
