package dev.growler.parser.ast;

/** {@code SAVEPOINT}, {@code RELEASE} or {@code ROLLBACK TO}. */
public record Savepoint(Action action, Identifier name) implements Statement {
    public enum Action {
        SET,
        RELEASE,
        ROLL_BACK
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
