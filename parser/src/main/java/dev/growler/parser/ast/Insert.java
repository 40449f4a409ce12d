package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.List;
import java.util.Optional;

/**
 * {@code INSERT INTO}.
 *
 * @param with the leading WITH clause, keyword included; likewise in the other changes
 */
public record Insert(Optional<Span> with, Name table, List<Identifier> columns, boolean byName, Source source)
        implements Statement {
    public sealed interface Source permits Query, Values {}

    /** A bare VALUES list, kept apart because each value is cast to its own column. */
    public record Values(List<Row> rows) implements Source {}

    /** {@code DEFAULT VALUES} is one row without values. */
    public record Row(List<Value> values, int offset) {}
}
