package dev.growler.parser.ast;

/** {@code DESCRIBE} of a name. Describing a query is a {@link Query}. */
public record Describe(Name table, boolean extended) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
