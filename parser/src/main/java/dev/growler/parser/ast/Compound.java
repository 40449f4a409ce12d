package dev.growler.parser.ast;

import java.util.List;

/** A statement that stands for several, which run in order and take effect together, as {@code DROP TABLE a, b} does. */
public record Compound(List<Statement> steps) implements Statement {
    public static Statement of(List<? extends Statement> steps) {
        return steps.size() == 1 ? steps.get(0) : new Compound(List.copyOf(steps));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
