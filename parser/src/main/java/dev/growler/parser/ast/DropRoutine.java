package dev.growler.parser.ast;

/** {@code DROP MACRO} or {@code DROP TYPE} of a name with a schema. Any other is {@link Native}. */
public record DropRoutine(RoutineKind kind, Name name, boolean ifExists) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
