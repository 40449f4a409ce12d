package dev.growler.parser.ast;

/** {@code DETACH name}. */
public record Detach(Identifier name) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
