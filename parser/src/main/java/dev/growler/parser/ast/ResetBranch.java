package dev.growler.parser.ast;

/** {@code RESET branch}. */
public record ResetBranch() implements Statement {}
