package dev.growler.parser.ast;

/** {@code EXPLAIN [ANALYZE]}. */
public record Explain(boolean analyze, Statement statement) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
