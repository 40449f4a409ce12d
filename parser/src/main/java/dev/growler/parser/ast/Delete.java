package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.Optional;

/** {@code DELETE}. */
public record Delete(
        Optional<Span> with, Target target, Optional<Span> using, Optional<Span> where, Optional<Returning> returning)
        implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
