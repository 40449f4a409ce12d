package dev.growler.parser.ast;

/** {@code COMMIT}, or {@code END}. */
public record Commit() implements Statement {}
