package dev.growler.parser.ast;

/** {@code BEGIN}, or {@code START TRANSACTION}. */
public record Begin(boolean readOnly) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
