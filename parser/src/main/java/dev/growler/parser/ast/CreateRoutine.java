package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;

/**
 * {@code CREATE MACRO} or {@code CREATE TYPE} of a name with a schema. Any other is {@link Native}.
 *
 * @param definition all that follows the name
 */
public record CreateRoutine(RoutineKind kind, Name name, IfExists ifExists, Span definition) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
