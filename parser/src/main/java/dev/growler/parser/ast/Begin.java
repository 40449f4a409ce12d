package dev.growler.parser.ast;

/** {@code BEGIN}, or {@code START TRANSACTION}. */
public record Begin(boolean readOnly) implements Statement {}
