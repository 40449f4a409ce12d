package dev.growler.parser.ast;

/** {@code ROLLBACK}, or {@code ABORT}. */
public record Rollback() implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
