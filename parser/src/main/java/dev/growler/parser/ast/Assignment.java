package dev.growler.parser.ast;

/** {@code column = value}; the column may be a nested field, and may start with the table's alias. */
public record Assignment(Name column, Value value) {}
