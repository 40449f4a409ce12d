package dev.growler.planner.filter;

import dev.growler.catalog.types.DuckValues;
import dev.growler.common.Sql;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.NamedReference;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Types;

/**
 * The ranges of instants that a filter implies, as SQL. Outside UTC, {@code date_trunc} is slow, and DuckDB cannot tell
 * these ranges itself. With them it skips row groups, and truncates only the rows that are near.
 */
public final class InstantBounds {
    private static final Map<Operation, Sql> OPERATORS = Map.of(
            Operation.EQ, Sql.of("="),
            Operation.LT, Sql.of("<"),
            Operation.LT_EQ, Sql.of("<="),
            Operation.GT, Sql.of(">"),
            Operation.GT_EQ, Sql.of(">="));

    private InstantBounds() {}

    /** Empty if the filter implies none. */
    public static Optional<Sql> of(Expression filter, Schema schema) {
        if (filter instanceof And and) {
            Optional<Sql> left = of(and.left(), schema);
            Optional<Sql> right = of(and.right(), schema);
            return left.isPresent() && right.isPresent()
                    ? Optional.of(Sql.of("(? AND ?)", left.get(), right.get()))
                    : left.or(() -> right);
        } else if (filter instanceof Or or) {
            return of(or.left(), schema)
                    .flatMap(left -> of(or.right(), schema).map(right -> Sql.of("(? OR ?)", left, right)));
        } else if (filter instanceof UnboundPredicate<?> predicate
                && predicate.term() instanceof NamedReference<?> reference
                && OPERATORS.containsKey(predicate.op())) {
            return Optional.ofNullable(schema.findField(reference.name()))
                    .filter(field ->
                            schema.columns().contains(field) && field.type().equals(Types.TimestampType.withZone()))
                    .map(field -> Sql.of(
                            "? ? ?",
                            Sql.name(field.name()),
                            OPERATORS.get(predicate.op()),
                            DuckValues.literal(
                                    field.type(),
                                    predicate.literal().to(field.type()).value())));
        }
        return Optional.empty();
    }
}
