package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.Optional;

/** One argument of a procedure or a table function; its value is a constant expression. */
public record Argument(Optional<Identifier> name, Span value) {}
