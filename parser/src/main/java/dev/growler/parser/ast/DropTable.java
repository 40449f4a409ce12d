package dev.growler.parser.ast;

/** {@code DROP TABLE}. */
public record DropTable(Name name, boolean ifExists, boolean purge) implements Statement {}
