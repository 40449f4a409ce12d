package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.List;
import java.util.Optional;

/** {@code CREATE TABLE}. It has columns, a query, or both; the location is a constant expression. */
public record CreateTable(
        Name name,
        IfExists ifExists,
        List<ColumnDefinition> columns,
        List<Identifier> primaryKey,
        List<TransformCall> partitioning,
        List<SortKey> sortOrder,
        Optional<String> comment,
        Optional<Span> location,
        List<Property> properties,
        Optional<Span> query)
        implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
