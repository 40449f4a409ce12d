package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;

/** A word that may be written bare, as {@code audit}, or as a constant expression, as {@code 'ci-' || $run}. */
public sealed interface NameOrConstant {
    record Bare(Identifier name) implements NameOrConstant {}

    record Constant(Span expression) implements NameOrConstant {}
}
