package dev.growler.parser.ast;

/** {@code DESCRIBE} of a name. Describing a query is a {@link Query}. */
public record Describe(Name table) implements Statement {}
