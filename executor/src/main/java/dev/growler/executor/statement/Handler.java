package dev.growler.executor.statement;

import dev.growler.common.Sql;
import dev.growler.planner.read.PlanObserver;
import java.util.Optional;

/** Describes, explains and executes one parsed statement. */
public interface Handler {
    /** The kind of statement, for {@link Result#tag}. */
    String tag();

    /** Plans the statement, for running or for EXPLAIN. One that has no single plan refuses. */
    Operation plan(Attempt attempt);

    /** Runs the statement in a transaction. One that commits as it goes takes its own steps. */
    default Result execute(StatementContext context) {
        return context.run(attempt -> plan(attempt).run());
    }

    /** Shows the observer the queries that the statement would run. */
    default void observe(StatementContext context, PlanObserver observer) {
        // Only the plan's own queries have the casts to the types of a table's columns.
        context.observe(
                observer,
                attempt -> plan(attempt)
                        .reads()
                        .forEach(read -> attempt.context().reads().scanFilters(read.query())));
    }

    /** Whether planning it is cheap, and tells the columns of its rows. */
    default boolean describesColumns() {
        return false;
    }

    /** A query with the columns of its rows, if those are always the same. */
    default Optional<Sql> fixedColumns() {
        return Optional.empty();
    }

    /** Whether planning it runs none of the user's SQL, and tells the types of its parameters. */
    default boolean describesParameters() {
        return false;
    }

    /** Whether it uses up the pipes that have been copied for it. */
    default boolean consumesPipes() {
        return true;
    }
}
