package dev.growler.planner.incremental;

import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import java.util.List;
import java.util.Optional;

/** The rows of a query, or of a part of one, as they follow from its tables. */
public interface Derivation {
    List<Analyzer.Column> columns();

    /** Those of which it is made. */
    List<Derivation> inputs();

    /** How many rows its largest table has. */
    default long size() {
        return inputs().stream().mapToLong(Derivation::size).max().orElse(0);
    }

    /** Whether a table below it has other rows than before. */
    default boolean mayHaveChanged() {
        return inputs().stream().anyMatch(Derivation::mayHaveChanged);
    }

    /** Throws {@link NotIncremental} if its change cannot be told, or only at too high a cost. It reads no rows. */
    default void check() {
        inputs().forEach(Derivation::check);
    }

    /** A query for its rows. It may leave out those that are not wanted. */
    Sql rows(When when, Optional<Among> wanted);

    Delta delta();

    /** Whether its own columns hold the keys by which it is recomputed, so that stored rows can stand for its earlier ones. */
    default boolean showsKeys() {
        return false;
    }

    /** If it {@link #showsKeys}, the rows that may have changed. It is empty if none has. */
    default Optional<Among> touched() {
        throw new IllegalStateException("It shows no keys");
    }
}
