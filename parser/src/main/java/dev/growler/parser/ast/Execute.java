package dev.growler.parser.ast;

import java.util.List;

/** {@code EXECUTE} of a prepared statement. */
public record Execute(Identifier name, List<Argument> arguments) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
