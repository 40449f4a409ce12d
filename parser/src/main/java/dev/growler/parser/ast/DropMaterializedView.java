package dev.growler.parser.ast;

/** {@code DROP MATERIALIZED VIEW}, which has the clauses of a table's. */
public record DropMaterializedView(DropTable table) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
