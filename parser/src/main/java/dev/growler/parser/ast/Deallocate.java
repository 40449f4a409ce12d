package dev.growler.parser.ast;

import java.util.Optional;

/** {@code DEALLOCATE} of one prepared statement, or of all. */
public record Deallocate(Optional<Identifier> name) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
