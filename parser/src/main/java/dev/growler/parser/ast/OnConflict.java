package dev.growler.parser.ast;

import dev.growler.parser.lexer.Span;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * {@code ON CONFLICT}, {@code INSERT OR IGNORE} or {@code INSERT OR REPLACE}.
 *
 * @param columns those of the key that it is about, if it names them
 * @param constraint that key's name, if it gives one
 */
public record OnConflict(
        Action action,
        List<Identifier> columns,
        Optional<Identifier> constraint,
        List<Assignment> assignments,
        Optional<Span> where,
        int offset) {
    public enum Action {
        NOTHING,
        UPDATE,
        REPLACE
    }

    public static OnConflict of(Action action, int offset) {
        return new OnConflict(action, List.of(), Optional.empty(), List.of(), Optional.empty(), offset);
    }

    /** The condition and the values of DO UPDATE. */
    public List<Span> expressions() {
        return Stream.concat(
                        assignments.stream()
                                .map(Assignment::value)
                                .filter(value -> !value.isDefault())
                                .map(Value::text),
                        where.stream())
                .toList();
    }
}
