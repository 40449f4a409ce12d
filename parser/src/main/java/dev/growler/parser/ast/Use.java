package dev.growler.parser.ast;

/** {@code USE} of a catalog or a schema. */
public record Use(Name name, boolean catalog) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
