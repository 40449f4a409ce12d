package dev.growler.parser.ast;

/** {@code DETACH name}. */
public record Detach(Identifier name) implements Statement {}
