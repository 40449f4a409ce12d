package dev.growler.parser.ast;

import java.util.List;
import java.util.Optional;

/** {@code CALL [[catalog.]system.]procedure(…)}. Positional arguments come first. Any other call is {@link Native}. */
public record Call(Procedure procedure, Optional<Identifier> catalog, List<Argument> arguments, int offset)
        implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
