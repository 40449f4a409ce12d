package dev.growler.parser.ast;

import java.util.Optional;

/** {@code DROP TABLE}. */
public record DropTable(Name name, boolean ifExists, boolean purge, Optional<Dependents> dependents)
        implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
