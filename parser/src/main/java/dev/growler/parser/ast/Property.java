package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;

/** A key and the constant expression that gives its value. */
public record Property(Identifier key, Span value) {}
