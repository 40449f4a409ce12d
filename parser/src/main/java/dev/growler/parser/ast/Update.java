package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.List;
import java.util.Optional;

/** {@code UPDATE}. */
public record Update(
        Optional<Span> with,
        Target target,
        List<Assignment> assignments,
        Optional<Span> from,
        Optional<Span> where,
        Optional<Returning> returning)
        implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
