package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.Optional;

/** A column of a table, or a field of a struct. */
public record ColumnDefinition(
        Identifier name,
        TypeName type,
        boolean required,
        Optional<Span> defaultValue,
        Optional<String> comment,
        Optional<Generation> generation) {
    public ColumnDefinition(
            Identifier name, TypeName type, boolean required, Optional<Span> defaultValue, Optional<String> comment) {
        this(name, type, required, defaultValue, comment, Optional.empty());
    }

    public ColumnDefinition withType(TypeName other) {
        return new ColumnDefinition(name, other, required, defaultValue, comment, generation);
    }
}
