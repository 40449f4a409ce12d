package dev.growler.parser.ast;

/** One name, without its quotes and in the case it was given. */
public record Identifier(String text, int offset) {}
