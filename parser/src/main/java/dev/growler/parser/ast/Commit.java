package dev.growler.parser.ast;

/** {@code COMMIT}, or {@code END}. */
public record Commit() implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
