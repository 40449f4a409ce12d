package dev.growler.planner.statement;

import dev.growler.common.Sql;
import java.util.List;
import java.util.Optional;

/**
 * The values of a statement's parameters.
 *
 * @param table if they are columns, the temporary table that has a row for each run of the statement
 */
public record Binding(List<Sql> values, Optional<String> table) {
    public static Binding of(List<Sql> constants) {
        return new Binding(constants, Optional.empty());
    }
}
