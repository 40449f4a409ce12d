package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;

/** Any other statement that DuckDB runs as it is: SET, COPY TO, a macro, a temporary table. */
public record Native(Span text) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
