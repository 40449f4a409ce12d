package dev.growler.planner.incremental;

import dev.growler.common.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Queries for the rows that have gone from a relation, and for those that have come. A row may be in both. */
public record Delta(Optional<Sql> gone, Optional<Sql> come) {
    public static final Delta NONE = new Delta(Optional.empty(), Optional.empty());

    static Delta of(Function<When, Optional<Sql>> rows) {
        return new Delta(rows.apply(When.BEFORE), rows.apply(When.AFTER));
    }

    static Delta sum(List<Delta> parts) {
        return of(when ->
                union(parts.stream().flatMap(part -> part.at(when).stream()).toList()));
    }

    static Optional<Sql> union(List<Sql> queries) {
        return queries.isEmpty()
                ? Optional.empty()
                : Optional.of(Sql.join(
                        " UNION ALL ",
                        queries.stream().map(query -> Sql.of("(?)", query)).toList()));
    }

    Optional<Sql> at(When when) {
        return when == When.BEFORE ? gone : come;
    }

    /** The rows of both sides. */
    Optional<Sql> all() {
        return union(Stream.concat(gone.stream(), come.stream()).toList());
    }

    public boolean isEmpty() {
        return gone.isEmpty() && come.isEmpty();
    }

    public Delta map(UnaryOperator<Sql> change) {
        return new Delta(gone.map(change), come.map(change));
    }
}
