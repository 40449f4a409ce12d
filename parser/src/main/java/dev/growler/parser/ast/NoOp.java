package dev.growler.parser.ast;

import java.util.List;
import java.util.Optional;

/** A statement whose work Growler does anyway, such as {@code ANALYZE}. What it names must exist. */
public record NoOp(String tag, Optional<Name> table, List<Identifier> columns) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
