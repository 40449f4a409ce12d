package dev.growler.parser.ast;

/** {@code ROLLBACK}, or {@code ABORT}. */
public record Rollback() implements Statement {}
