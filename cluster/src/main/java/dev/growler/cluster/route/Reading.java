package dev.growler.cluster.route;

import dev.growler.cluster.task.Surroundings;
import dev.growler.common.Sql;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a query reads, and how.
 *
 * @param read the relations in its plan, in order
 * @param unread those that it only needs to be there
 * @param definitions the views, macros and types that it may use
 */
public record Reading(
        Sql query, QueryPlan plan, List<Feed> read, List<Feed> unread, List<Surroundings.Definition> definitions) {
    /** The rows that the statement changes. */
    Optional<Feed.Table> target() {
        return all().flatMap(
                        feed -> feed instanceof Feed.Table table && table.scan().addressed()
                                ? Stream.of(table)
                                : Stream.empty())
                .findFirst();
    }

    Feed.Staged staged(String table) {
        return (Feed.Staged) all().filter(feed -> feed.marker().equals(table))
                .findFirst()
                .orElseThrow(() -> new Undividable("it does not read its source"));
    }

    Stream<Feed> all() {
        return Stream.concat(read.stream(), unread.stream());
    }
}
