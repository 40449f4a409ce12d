package dev.growler.planner.incremental;

import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import java.util.List;
import java.util.Optional;

/** The rows of a query that reads no table. */
record ConstantRows(Sql query, List<Analyzer.Column> columns) implements Derivation {
    @Override
    public List<Derivation> inputs() {
        return List.of();
    }

    @Override
    public Sql rows(When when, Optional<Among> wanted) {
        return query;
    }

    @Override
    public Delta delta() {
        return Delta.NONE;
    }
}
