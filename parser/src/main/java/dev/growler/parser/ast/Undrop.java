package dev.growler.parser.ast;

import java.util.Optional;

/** {@code UNDROP TABLE}. */
public record Undrop(Name table, Optional<Name> newName) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
