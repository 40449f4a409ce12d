package dev.growler.parser.ast;

import java.util.Optional;

/** {@code SHOW TBLPROPERTIES table [('key')]}. */
public record ShowProperties(Name table, Optional<Identifier> key) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
