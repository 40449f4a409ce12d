package dev.growler.planner.filter;

import java.util.UUID;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;

/** Iceberg's Java library orders UUIDs as signed numbers and other writers do not, so no UUID may meet a bound. */
public final class UuidPredicates {
    private UuidPredicates() {}

    /** Widens a filter, which has no NOT, by dropping its comparisons with UUIDs. */
    public static Expression without(Expression filter) {
        if (filter instanceof And and) {
            return Expressions.and(without(and.left()), without(and.right()));
        }
        if (filter instanceof Or or) {
            return Expressions.or(without(or.left()), without(or.right()));
        }
        boolean hasUuid = filter instanceof UnboundPredicate<?> predicate
                && predicate.literals() != null
                && predicate.literals().stream().anyMatch(literal -> literal.value() instanceof UUID);
        return hasUuid ? Expressions.alwaysTrue() : filter;
    }
}
