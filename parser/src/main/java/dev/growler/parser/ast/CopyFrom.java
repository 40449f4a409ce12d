package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.List;
import java.util.Optional;

/** DuckDB's {@code COPY table FROM file}, which inserts a file's rows and keeps no record of it. */
public record CopyFrom(Name table, List<Identifier> columns, Span path, List<Option> options) implements Statement {
    /** An option, whose name is in lower case. One without a value is true. */
    public record Option(Identifier name, Optional<Span> value) {}

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
