package dev.growler.planner.statement;

import dev.growler.common.Sql;
import dev.growler.planner.plan.RowAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The values of a statement's parameters.
 *
 * @param named those of the parameters that have names, by their folded names. Any other name is a variable's
 * @param table if they are columns, the temporary table that has a row for each run of the statement
 */
public record Binding(List<Sql> values, Map<String, Sql> named, Optional<String> table) {
    /** The column of that table which numbers its rows from 0. */
    public static final Sql ENTRY = Sql.name(RowAddress.HIDDEN + "_entry");

    public static Binding of(List<Sql> constants) {
        return new Binding(constants, Map.of(), Optional.empty());
    }
}
