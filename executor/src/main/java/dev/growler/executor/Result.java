package dev.growler.executor;

import dev.growler.executor.result.Rows;
import java.util.List;
import java.util.stream.Stream;

/** What a statement gave, and the notices that it left for the user. */
public sealed interface Result {
    List<String> notices();

    default Result with(List<String> more) {
        List<String> all = Stream.concat(notices().stream(), more.stream()).toList();
        if (this instanceof Table table) {
            return new Table(table.rows(), all);
        }
        return this instanceof Count count ? new Count(count.rows(), all) : new Done(all);
    }

    record Table(Rows rows, List<String> notices) implements Result {}

    /** The number of rows that a change inserted, updated or deleted. */
    record Count(long rows, List<String> notices) implements Result {}

    record Done(List<String> notices) implements Result {}
}
