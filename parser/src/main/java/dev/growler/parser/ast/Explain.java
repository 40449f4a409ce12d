package dev.growler.parser.ast;

/** {@code EXPLAIN [ANALYZE]}. */
public record Explain(boolean analyze, Statement statement) implements Statement {}
