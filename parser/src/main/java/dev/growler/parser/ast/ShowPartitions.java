package dev.growler.parser.ast;

/** {@code SHOW PARTITIONS}. */
public record ShowPartitions(Name table) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
