package dev.growler.planner.read;

import dev.growler.planner.plan.RowLimit;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * The rows that a query may need of each relation, by the relation's marker. One that is not here gives none.
 *
 * @param counted those of which it needs only the number of rows
 * @param limits those of which it needs only the first rows
 */
public record ScanFilters(Map<String, Expression> filters, Set<String> counted, Map<String, RowLimit> limits) {
    public static final ScanFilters NONE = new ScanFilters(Map.of());

    public ScanFilters(Map<String, Expression> filters) {
        this(filters, Set.of(), Map.of());
    }

    public Expression of(Relation relation) {
        return filters.getOrDefault(relation.marker(), Expressions.alwaysFalse());
    }

    public ScanFilters or(ScanFilters other) {
        var all = new HashMap<>(filters);
        other.filters.forEach((marker, filter) -> all.merge(marker, filter, Expressions::or));
        return new ScanFilters(all);
    }

    /** The same, but with this filter for a relation that only our own SQL names. */
    public ScanFilters with(Relation relation, Expression filter) {
        var all = new HashMap<>(filters);
        all.put(relation.marker(), filter);
        return new ScanFilters(all);
    }

    /** Adds what is known about the relation's rows from outside the query. */
    public ScanFilters narrow(Relation relation, Expression filter) {
        var all = new HashMap<>(filters);
        all.computeIfPresent(relation.marker(), (marker, known) -> Expressions.and(known, filter));
        return new ScanFilters(all);
    }
}
