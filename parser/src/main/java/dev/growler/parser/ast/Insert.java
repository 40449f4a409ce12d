package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.List;
import java.util.Optional;

/**
 * {@code INSERT}.
 *
 * @param with the leading WITH clause, keyword included; likewise in the other changes
 */
public record Insert(
        Optional<Span> with,
        Target target,
        Mode mode,
        List<PartitionValue> partition,
        List<Identifier> columns,
        boolean byName,
        Source source,
        Optional<OnConflict> onConflict,
        Optional<Returning> returning)
        implements Statement {
    /** Which of the table's rows make way for the new ones. */
    public sealed interface Mode {}

    public record Append() implements Mode {}

    /** {@code INSERT OVERWRITE}. */
    public record Overwrite() implements Mode {}

    /** A column in the PARTITION clause. One with a value is left out of the source; one without takes its values from there. */
    public record PartitionValue(Name column, Optional<Span> value) {}

    public record ReplaceWhere(Span condition) implements Mode {}

    public sealed interface Source permits Query, Values {}

    /** A bare VALUES list, kept apart because each value is cast to its own column. */
    public record Values(List<Row> rows) implements Source {}

    /** {@code DEFAULT VALUES} is one row without values. */
    public record Row(List<Value> values, int offset) {}

    public Name table() {
        return target.table();
    }

    /** The same statement, giving these keys unless it has a RETURNING. */
    public Insert withKeys(Returning.Keys keys) {
        return new Insert(
                with,
                target,
                mode,
                partition,
                columns,
                byName,
                source,
                onConflict,
                returning.or(() -> Optional.of(keys)));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
