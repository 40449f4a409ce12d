package dev.growler.parser.ast;

/** {@code VACUUM}. */
public record Vacuum(Name table) implements Statement {}
