package dev.growler.parser.ast;

/** {@code CREATE MATERIALIZED VIEW}, which has the clauses of a table that is made from a query. */
public record CreateMaterializedView(CreateTable table) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
