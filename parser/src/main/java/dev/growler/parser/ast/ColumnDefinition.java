package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.Optional;

/** A column of a table, or a field of a struct. */
public record ColumnDefinition(
        Identifier name, TypeName type, boolean required, Optional<Span> defaultValue, Optional<String> comment) {}
