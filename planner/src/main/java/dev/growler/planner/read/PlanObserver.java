package dev.growler.planner.read;

import dev.growler.common.Sql;
import dev.growler.planner.tree.PlanOperator;
import java.util.Optional;

/** Sees each query of a statement as DuckDB binds it, before any optimiser. The plan is empty if DuckDB cannot tell it. */
public interface PlanObserver {
    void query(Sql query, Optional<PlanOperator> plan);

    /** A query whose rows later ones read from this temporary table. */
    void staged(String table, Sql query, Optional<PlanOperator> plan);
}
