package dev.growler.planner.plan;

import dev.growler.common.Sql;
import java.util.Optional;
import org.apache.iceberg.types.Types;

/**
 * A query that ends in a LIMIT, and only filters, computes and sorts the rows of one scan before that.
 *
 * @param rows how many it gives if there are enough
 * @param order the column by which it sorts first, if it sorts
 */
public record RowLimit(Sql query, long rows, long offset, Optional<Order> order) {
    /** A top-level column of the scan's, and its direction. */
    public record Order(Types.NestedField column, boolean descending, boolean nullsFirst) {}
}
