package dev.growler.parser.ast;

/** {@code ALTER VIEW}, which takes the actions of {@link AlterTable} that rename or change properties. */
public record AlterView(Name view, boolean ifExists, AlterTable.Action action) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
