package dev.growler.parser.ast;

/** {@code DROP SCHEMA}, or {@code NAMESPACE}. */
public record DropSchema(Name name, boolean ifExists, boolean cascade) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
