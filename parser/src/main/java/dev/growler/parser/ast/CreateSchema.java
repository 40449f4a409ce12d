package dev.growler.parser.ast;

import java.util.List;

/** {@code CREATE SCHEMA}, or {@code NAMESPACE}. */
public record CreateSchema(Name name, boolean ifNotExists, List<Property> properties) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
