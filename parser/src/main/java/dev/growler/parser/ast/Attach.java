package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.List;

/** {@code ATTACH [IF NOT EXISTS] 'target' AS name [WITH (…)]}. */
public record Attach(Span target, Identifier name, boolean ifNotExists, List<Property> properties)
        implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
