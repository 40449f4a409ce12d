package dev.growler.parser.ast;

/** {@code TRUNCATE}. */
public record Truncate(Name table) implements Statement {}
