package dev.growler.parser.ast;

/** {@code CHECK TABLE}. */
public record CheckTable(Name table) implements Statement {}
