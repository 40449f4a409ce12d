package dev.growler.planner.plan;

import java.util.Optional;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * What is known of the rows that a query needs of a scan's files.
 *
 * @param filter each of them passes it. It is in the table's latest columns, and may be held against bounds
 */
public record NeededRows(Expression filter, Optional<RowLimit> limit) {
    public static final NeededRows ALL = new NeededRows(Expressions.alwaysTrue(), Optional.empty());
}
