package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.List;
import java.util.Optional;

/** Trino's {@code ALTER TABLE … EXECUTE}. */
public record TableProcedure(Name table, Identifier procedure, List<Argument> arguments, Optional<Span> where)
        implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
