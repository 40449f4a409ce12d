package dev.growler.parser.ast;

/** {@code SHOW CREATE TABLE} or {@code SHOW CREATE VIEW}. */
public record ShowCreate(Name name, boolean view) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
