package dev.growler.planner.plan;

import dev.growler.common.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * How a query joins a table's addressed rows with those of a staged table, for a cluster to divide it. The query
 * gives the rows of the two parts together.
 *
 * @param ofStored the rows that each come of one stored row
 * @param ofNew the rows that each come of a staged row without a partner
 * @param partners the stored rows that have one
 * @param keys what is equal in every pair, if anything is known to be
 */
public record Pairing(String staged, Optional<Sql> ofStored, Optional<Sql> ofNew, Sql partners, List<Key> keys) {
    /** Two values of one type, each from the bare names of its side's columns. The stored one is that of the field with this id. */
    public record Key(int fieldId, Sql stored, Sql staged) {}

    /** The same with each part's rows passed through a step that takes them one by one. */
    public Pairing through(UnaryOperator<Sql> step) {
        return new Pairing(staged, ofStored.map(step), ofNew.map(step), partners, keys);
    }
}
