package dev.growler.parser.ast;

import java.util.Optional;

/** {@code DROP VIEW}. */
public record DropView(Name name, boolean ifExists, Optional<Dependents> dependents) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
