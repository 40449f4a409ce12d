package dev.growler.parser.ast;

/** {@code TRUNCATE}. */
public record Truncate(Name table) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
