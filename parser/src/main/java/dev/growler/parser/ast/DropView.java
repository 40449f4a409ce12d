package dev.growler.parser.ast;

/** {@code DROP VIEW}. */
public record DropView(Name name, boolean ifExists) implements Statement {}
