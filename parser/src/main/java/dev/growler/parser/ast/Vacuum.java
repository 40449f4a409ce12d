package dev.growler.parser.ast;

/** {@code VACUUM}. */
public record Vacuum(Name table) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
