package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.List;
import java.util.Optional;

/** {@code CREATE VIEW}. A temporary view is {@link Native}. */
public record CreateView(
        Name name,
        IfExists ifExists,
        List<Column> columns,
        Optional<String> comment,
        List<Property> properties,
        Span query)
        implements Statement {
    public record Column(Identifier name, Optional<String> comment) {}

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
