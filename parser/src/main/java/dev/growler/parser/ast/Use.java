package dev.growler.parser.ast;

/** {@code USE} of a catalog or a schema. */
public record Use(Name name, boolean catalog) implements Statement {}
