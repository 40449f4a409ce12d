package dev.growler.parser.ast;

/** {@code CHECK TABLE}. */
public record CheckTable(Name table) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
