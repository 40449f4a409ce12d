package dev.growler.executor.statement;

import dev.growler.executor.result.Rows;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * What a statement gave.
 *
 * @param tag the kind of statement, in its first words, such as {@code MERGE} or {@code CREATE TABLE}
 * @param count the number of rows that a change inserted, updated or deleted
 * @param notices what the user is to be told
 */
public record Result(String tag, OptionalLong count, Optional<Rows> rows, List<String> notices) {
    public static final Result DONE = new Result("", OptionalLong.empty(), Optional.empty(), List.of());

    public static Result of(Rows rows) {
        return new Result("", OptionalLong.empty(), Optional.of(rows), List.of());
    }

    public static Result changed(long count) {
        return new Result("", OptionalLong.of(count), Optional.empty(), List.of());
    }

    public Result with(List<String> more) {
        return new Result(
                tag, count, rows, Stream.concat(notices.stream(), more.stream()).toList());
    }

    /** The result of a statement that went on to a second step. */
    public Result then(Result next) {
        OptionalLong total = count.isPresent() ? OptionalLong.of(count.getAsLong() + next.count.orElse(0)) : next.count;
        return new Result(tag, total, next.rows, notices).with(next.notices);
    }

    /** A statement that has run another keeps the tag of that one. */
    public Result tagged(String words) {
        return new Result(tag.isEmpty() ? words : tag, count, rows, notices);
    }
}
